package crdtest

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
)

// Conversions takes random values of each version of a kind to the hub and back, and those of the hub to each version
// and back. It fails t if a field is lost or changed. The conversions are controller-runtime's Hub, ConvertTo and
// ConvertFrom methods, or else the scheme's conversion functions.
func Conversions(t testing.TB, scheme *runtime.Scheme, opts Options) {
	t.Helper()
	if err := CheckConversions(scheme, opts); err != nil {
		t.Error(err)
	}
}

// CheckConversions is [Conversions] outside a test. The error has a line for each field, with the first seed that
// showed it.
func CheckConversions(scheme *runtime.Scheme, opts Options) error {
	var faults []error
	trips := tripsIn(scheme)
	for _, t := range trips {
		faults = append(faults, t.check(opts)...)
	}
	if len(trips) == 0 {
		return errors.New("the scheme has no kind with a Hub method or with conversion functions between its versions")
	}
	return errors.Join(faults...)
}

// version is the Go type of one version of a kind.
type version struct {
	runtimeschema.GroupVersionKind
	goType reflect.Type
}

func (v version) new() any { return reflect.New(v.goType).Interface() }

func (v version) isHub() bool {
	_, isHub := v.new().(interface{ Hub() })
	return isHub
}

// trip leads from one version through another and back.
type trip struct {
	from, through version
	convert       func(in, out any) error
}

func tripsIn(scheme *runtime.Scheme) []trip {
	var versions []version
	for kind, goType := range scheme.AllKnownTypes() {
		if _, hasMetadata := goType.FieldByName("ObjectMeta"); hasMetadata {
			versions = append(versions, version{kind, goType})
		}
	}
	slices.SortFunc(versions, func(a, b version) int { return strings.Compare(a.String(), b.String()) })
	byScheme := func(in, out any) error { return scheme.Convert(in, out, nil) }

	var trips []trip
	for _, from := range versions {
		for _, through := range versions {
			switch {
			// An internal version has no JSON, and is never stored.
			case from.GroupKind() != through.GroupKind() || from.goType == through.goType ||
				from.Version == runtime.APIVersionInternal:
			case from.isHub() || through.isHub():
				trips = append(trips, trip{from, through, byMethods})
			case !strings.Contains(fmt.Sprint(safely(byScheme, from.new(), through.new())), "unknown conversion"):
				trips = append(trips, trip{from, through, byScheme})
			}
		}
	}
	return trips
}

// byMethods uses reflection, since the methods' parameter is a type of controller-runtime.
func byMethods(in, out any) error {
	spoke := in
	name := "ConvertTo"
	hub := out
	if _, isHub := in.(interface{ Hub() }); isHub {
		spoke = out
		name = "ConvertFrom"
		hub = in
	}
	method := reflect.ValueOf(spoke).MethodByName(name)
	if !method.IsValid() {
		return fmt.Errorf("%T has no method %s", spoke, name)
	}
	err, _ := reflect.TypeAssert[error](method.Call([]reflect.Value{reflect.ValueOf(hub)})[0])
	return err
}

// safely reports a panic as an error, so that it comes with its seed.
func safely(convert func(in, out any) error, in, out any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return convert(in, out)
}

func (t trip) check(opts Options) []error {
	var faults []error
	seen := map[string]bool{}
	for seed := opts.Seed; seed < opts.Seed+opts.count(); seed++ {
		name := fmt.Sprintf("%s %s to %s and back, seed %d", t.from.Kind, t.from.Version, t.through.Version, seed)
		lost, err := t.take(seed, opts.Fillers)
		if err != nil {
			return append(faults, fmt.Errorf("%s: %w; if the value is not valid, give its type a filler", name, err))
		}
		for _, steps := range lost {
			field := indexes.ReplaceAllString(yamldoc.Field(steps...), "[*]")
			field = randomKeys.ReplaceAllString(field, "[*]")
			isAllowed := func(path string) bool {
				rest, found := strings.CutPrefix(field, path)
				return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
			}
			if !seen[field] && !slices.ContainsFunc(opts.MayLose, isAllowed) {
				seen[field] = true
				faults = append(faults, fmt.Errorf("%s: %s is lost", name, field))
			}
		}
	}
	return faults
}

var randomKeys = regexp.MustCompile(`\.text-\d+`)

// take returns the fields of one value that do not come back.
func (t trip) take(seed int64, fillers []any) ([][]any, error) {
	start := t.from.new()
	middle := t.through.new()
	end := t.from.new()
	f := newFiller(seed, fillers)
	// Strings that differ show two fields that are swapped.
	f.text = func() string { return "text-" + strconv.Itoa(f.random.Intn(1e6)) }
	f.fill(reflect.ValueOf(start).Elem(), 0)
	sent, err := asJSON(start)
	if err == nil {
		err = safely(t.convert, start, middle)
	}
	if err == nil {
		err = safely(t.convert, middle, end)
	}
	if err != nil {
		return nil, err
	}
	delete(sent, "apiVersion")
	delete(sent, "kind")
	returned, err := asJSON(end)
	return resource.Lost(sent, returned), err
}
