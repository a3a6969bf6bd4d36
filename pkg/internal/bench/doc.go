// Package bench holds the benchmarks of the whole program, which drive the built binary with scripted agents.
// `task bench` runs them, and docs/performance.md has the figures.
package bench
