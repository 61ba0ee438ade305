package verify

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// reason is one thing that a server holds against an object. field is "" for the object as a whole.
type reason struct{ field, message string }

const unknownField = "unknown field"

// Strict decoding and server-side apply name their fields only in prose.
var (
	strictError = regexp.MustCompile(unknownField + ` ("(?:[^"\\]|\\.)*")`)
	applyError  = regexp.MustCompile(`(?m)(?:\): |^ +)\.(\S+): (.+)$`)
)

// refusalCodes include 500, with which server-side apply answers an unknown or mistyped field.
var refusalCodes = []int32{
	http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError,
}

// reasonsIn returns why a server refused an object. If err says anything else, it hands err back.
func reasonsIn(err error) ([]reason, error) {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !slices.Contains(refusalCodes, refusal.Status().Code) {
		return nil, err
	}
	status := refusal.Status()
	var reasons []reason
	if apierrors.IsInvalid(err) && status.Details != nil {
		for _, cause := range status.Details.Causes {
			if cause.Field == "<nil>" {
				cause.Field = ""
			}
			if !strings.Contains(cause.Message, "some validation rules were not checked") {
				reasons = append(reasons, reason{cause.Field, cause.Message})
			}
		}
	} else {
		for _, match := range strictError.FindAllStringSubmatch(status.Message, -1) {
			if field, err := strconv.Unquote(match[1]); err == nil {
				reasons = append(reasons, reason{field, unknownField})
			}
		}
		for _, match := range applyError.FindAllStringSubmatch(status.Message, -1) {
			reasons = append(reasons, reason{match[1], match[2]})
		}
	}
	if len(reasons) == 0 {
		reasons = []reason{{message: status.Message}}
	}
	return reasons, nil
}

// finding puts r at its line in document, after a lead such as "the server refuses X".
func (r reason) finding(document *yamldoc.Document, code, lead string) diag.Finding {
	if r.field != "" {
		lead += ": " + r.field
	}
	return diag.Errorf(document.Position(document.Steps(r.field)...), code, "%s: %s", lead, shortened(r.message)).WithPath(r.field)
}

// shortened cuts the middle out of a long message, where a server may quote a whole schema.
func shortened(message string) string {
	const head, tail = 200, 400
	if runes := []rune(message); len(runes) > head+tail {
		return string(runes[:head]) + " ... " + string(runes[len(runes)-tail:])
	}
	return message
}
