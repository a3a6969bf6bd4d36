package proc

import (
	"context"
	"time"
)

// Run runs a child to its end. Its whole process tree is gone on return, and also if Pawl is killed.
// The error is for a child that could not start; it wraps ErrNotFound if the program is missing.
func Run(ctx context.Context, spec Spec) (Result, error) {
	family, err := newTree()
	if err != nil {
		return Result{Exit: -1}, err
	}
	return run(ctx, spec, family)
}

// Plain runs a trusted child such as git. Its helpers (a signing agent, say) may outlive it, and it is
// left to finish if Pawl dies, so that it never stops with a lock file held.
func Plain(ctx context.Context, spec Spec) (Result, error) {
	return run(ctx, spec, &group{})
}

// A family is the set of processes that a call answers for.
type family interface {
	// prepare adjusts the launch before the child exists.
	prepare(*launch)
	// adopt takes in the child as soon as it has an id.
	adopt(pid int) error
	// stop ends a child that is still running.
	stop(exited <-chan struct{})
	// release runs last, whether or not the child started.
	release()
}

func run(ctx context.Context, spec Spec, family family) (Result, error) {
	if ctx.Err() != nil {
		family.release()
		return Result{Exit: -1, End: Cancelled}, nil
	}
	began := time.Now()
	streams, err := openStreams(spec)
	defer streams.finish()
	defer family.release()
	if err != nil {
		return Result{Exit: -1}, err
	}
	child, err := start(spec, streams.child, family)
	if err != nil {
		return Result{Exit: -1}, err
	}
	end := watch(ctx, spec, child.Done(), streams.heard)
	if end != Exited {
		family.stop(child.Done())
	}
	exit := child.wait()
	if end != Exited && exit == 0 {
		exit = -1
	}
	return Result{Exit: exit, End: end, Took: time.Since(began)}, nil
}
