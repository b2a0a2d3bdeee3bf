// Package drover drives a real browser, and reports success only for what happened.
//
// [Launch] gives a [Browser], which holds isolated [Context]s, which hold [Page]s. A [Locator]
// describes elements of a page and finds them anew each time that it is used. Actions wait until
// the element can take them, check that it did, and wait for the navigation or requests that they
// set off. Every failure is an [*Error] with a [Code].
//
// A call gives up after 30 seconds, or when its context ends. [WithSettings] changes that, and
// [Record] tells what a call set off.
package drover
