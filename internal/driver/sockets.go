package driver

import "context"

// SocketBlocker is an [Interceptor] that cannot pause the handshake of a WebSocket, and refuses sockets by rule instead.
type SocketBlocker interface {
	// BlockSockets replaces the rules. The first that fits a socket decides, and one that fits none may open.
	BlockSockets(ctx context.Context, rules []SocketRule) error
}

// SocketRule fits addresses by their parts, in which * stands for any characters.
type SocketRule struct {
	Host, Port, Path string
	Block            bool
}

// WorkerBypasser is an [Interceptor] that never sees a request which a service worker answers.
type WorkerBypasser interface {
	// BypassServiceWorkers makes the requests of pages go past their service workers, or stops that.
	BypassServiceWorkers(ctx context.Context, on bool) error
}
