// Package bench is the door through which the lamina command reaches the
// benchmark lab: the example servers, the load generator and the runner.
//
// It is not API and may change in any release.
package bench
