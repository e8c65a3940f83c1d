package model

import (
	"errors"
	"regexp"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// LateWriteWindow is how long after it was sent a write that got no answer may still land.
const LateWriteWindow = 35 * time.Second

// firstServerError is the lowest status code that leaves open whether a write was stored.
const firstServerError = 500

// Invalid reports whether an error says that a pod can never be created as it is written.
// Any other refusal, such as a full ResourceQuota or a missing service account, may pass.
func Invalid(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err)
}

// NotStored reports whether an error says that the write was certainly not stored.
func NotStored(err error) bool {
	var status apierrors.APIStatus
	return errors.As(err, &status) && (status.Status().Code < firstServerError || byPolicy(err))
}

// IgnoreOvertaken drops the error of a write that another came before: the watch will
// bring that one, and with it another pass.
func IgnoreOvertaken(err error) error {
	if err == nil || apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// turnedAway reports whether the API server did not so much as look at a request.
func turnedAway(err error) bool {
	return apierrors.IsTooManyRequests(err) || utilnet.IsConnectionRefused(err)
}

// byPolicy reports whether an error comes from a webhook or an admission policy, or from failing to
// reach one. These give any status code they like, but always come before storage.
func byPolicy(err error) bool { return policyMessage.MatchString(err.Error()) }

var policyMessage = regexp.MustCompile(`admission webhook ".*" denied the request|failed calling webhook|ValidatingAdmissionPolicy '.*' .*denied request`)
