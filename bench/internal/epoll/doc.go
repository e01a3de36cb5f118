// Package epoll is the little of Linux's non-blocking socket interface that the
// load generator and the canned-reply server share. It is empty elsewhere.
package epoll
