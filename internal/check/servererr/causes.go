// Package servererr turns the API server's errors into findings, whether they come from its code in this process or over
// the network. Every command thus gives one mistake the same place and the same advice.
package servererr

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// UnknownField is the type of a cause that the server names only in prose.
const UnknownField metav1.CauseType = "FieldUnknown"

// IsRefusal reports whether err is a server's verdict on an object. Server-side apply gives its own with the status
// 500.
func IsRefusal(err error) bool {
	codes := []int32{
		http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity,
		http.StatusInternalServerError,
	}
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && slices.Contains(codes, status.Status().Code)
}

// Causes returns each thing that err holds against an object. Field is "" for the object as a whole.
func Causes(err error) []metav1.StatusCause {
	if err == nil {
		return nil
	}
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) || status.ErrStatus.Details == nil ||
		len(status.ErrStatus.Details.Causes) == 0 {
		return causesInProse(err)
	}
	var causes []metav1.StatusCause
	for _, cause := range status.ErrStatus.Details.Causes {
		cause.Field = strings.TrimPrefix(cause.Field, "<nil>")
		// The server's remark that it has not run the rules is no further fault.
		if !strings.Contains(cause.Message, "some validation rules were not checked") {
			causes = append(causes, cause)
		}
	}
	return placeAtFields(causes)
}

var (
	strictError = regexp.MustCompile(`unknown field ("(?:[^"\\]|\\.)*")`)
	applyError  = regexp.MustCompile(`(?m)(?:\): |^ +)\.(\S+): (.+)$`)
)

// causesInProse reads the errors of strict decoding and of server-side apply.
func causesInProse(err error) []metav1.StatusCause {
	var causes []metav1.StatusCause
	for _, match := range strictError.FindAllStringSubmatch(err.Error(), -1) {
		if field, err := strconv.Unquote(match[1]); err == nil {
			causes = append(causes, metav1.StatusCause{Type: UnknownField, Field: field})
		}
	}
	for _, match := range applyError.FindAllStringSubmatch(err.Error(), -1) {
		causes = append(causes, metav1.StatusCause{Field: match[1], Message: match[2]})
	}
	switch {
	case causes != nil:
		return causes
	case undecodableField.MatchString(err.Error()):
		return []metav1.StatusCause{MalformedMetadata(err)}
	}
	return []metav1.StatusCause{{Message: err.Error()}}
}

var undecodableField = regexp.MustCompile(`cannot unmarshal (\w+).* into Go struct field \w*\.(\S+) of type (\S+)`)

// MalformedMetadata words the commonest mistake in metadata, a label that YAML read as a number or a boolean.
func MalformedMetadata(err error) metav1.StatusCause {
	cause := metav1.StatusCause{Type: metav1.CauseTypeTypeInvalid, Field: "metadata", Message: err.Error()}
	if match := undecodableField.FindStringSubmatch(err.Error()); match != nil {
		cause.Field = "metadata." + match[2]
		cause.Message = fmt.Sprintf("holds a value of type %s where %s is wanted", match[1], match[3])
	}
	return cause
}

var (
	rangeError = regexp.MustCompile(`^Invalid value: "": Checked value (must be of type .+?) in (.+)$`)
	logicError = regexp.MustCompile(`^Invalid value: "": "(.+?)" (must (?:not )?validate .+)$`)
)

// placeAtFields moves the complaints that the server lays on the whole object to their field: that a value fails oneOf
// or its kin, and that a number does not fit its format. It drops the second if that field has another.
func placeAtFields(all []metav1.StatusCause) []metav1.StatusCause {
	hasCause := map[string]bool{}
	for _, cause := range all {
		hasCause[cause.Field] = true
	}
	var placed []metav1.StatusCause
	for _, cause := range all {
		if match := rangeError.FindStringSubmatch(cause.Message); match != nil {
			if hasCause[match[2]] {
				continue
			}
			cause.Field = match[2]
			cause.Message = match[1]
		} else if match := logicError.FindStringSubmatch(cause.Message); match != nil {
			cause.Field = match[1]
			cause.Message = match[2]
		}
		placed = append(placed, cause)
	}
	return placed
}

// hoisted maps the places to which the server moves what all versions have in common back to the first version.
var hoisted = strings.NewReplacer(
	"spec.validation.", "spec.versions[0].schema.",
	"spec.subresources", "spec.versions[0].subresources",
	"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns",
	"spec.selectableFields", "spec.versions[0].selectableFields",
)

// CRDField returns a field of a CRD as its document has it.
func CRDField(field string) string { return hoisted.Replace(field) }

// Shortened cuts the middle out of a long message, where a server may quote a whole schema.
func Shortened(message string) string {
	const head, tail = 200, 400
	if runes := []rune(message); len(runes) > head+tail {
		return string(runes[:head]) + " ... " + string(runes[len(runes)-tail:])
	}
	return message
}
