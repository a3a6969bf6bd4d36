package task

// Reason is the code for why a task is where it is, and the code of a gate finding.
type Reason string

// The reasons.
const (
	NoChanges         Reason = "NO_CHANGES"
	TooSmall          Reason = "TOO_SMALL"
	TooManyFiles      Reason = "TOO_MANY_FILES"
	TooLarge          Reason = "TOO_LARGE"
	ProtectedPath     Reason = "PROTECTED_PATH"
	UnsafeFile        Reason = "UNSAFE_FILE"
	Secret            Reason = "SECRET"
	VerifyFail        Reason = "VERIFY_FAIL"
	VerifyTampered    Reason = "VERIFY_TAMPERED"
	TestsWeakened     Reason = "TESTS_WEAKENED"
	Unproven          Reason = "UNPROVEN"
	ReviewRejected    Reason = "REVIEW_REJECTED"
	ReviewUnavailable Reason = "REVIEW_UNAVAILABLE"
	Approval          Reason = "APPROVAL"
	UserEdit          Reason = "USER_EDIT"
	Conflict          Reason = "CONFLICT"
	BaseRed           Reason = "BASE_RED"
	Timeout           Reason = "TIMEOUT"
	PermissionDenied  Reason = "PERMISSION_DENIED"
	AgentError        Reason = "AGENT_ERROR"
	Quota             Reason = "QUOTA"
	Environment       Reason = "ENVIRONMENT"
	Budget            Reason = "BUDGET"
	Duplicate         Reason = "DUPLICATE"
	AlreadyDone       Reason = "ALREADY_DONE"
	GaveUp            Reason = "GAVE_UP"
)

// Outside reports whether the reason lies outside the task, so that no attempt was spent on it.
func (r Reason) Outside() bool {
	return r == Quota || r == Budget || r == Environment || r == BaseRed || r == Conflict
}
