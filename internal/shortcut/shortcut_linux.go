package shortcut

import (
	"strconv"
	"syscall"
	"unsafe"

	"github.com/drover-browser/drover/internal/rundir"
)

func init() {
	if exit, ran := try(); ran {
		syscall.Exit(exit)
	}
}

// Binary identifies the file that this process runs. It is empty where there is no shortcut.
func Binary() string {
	var stat syscall.Stat_t
	if syscall.Stat("/proc/self/exe", &stat) != nil {
		return ""
	}
	return strconv.FormatUint(stat.Ino, 36) + "-" + strconv.FormatInt(stat.Mtim.Nano(), 36)
}

func try() (exit int, ran bool) {
	// A person at a terminal gains nothing from a millisecond.
	var mode syscall.Termios
	if _, _, failed := syscall.Syscall(syscall.SYS_IOCTL, 1, syscall.TCGETS, uintptr(unsafe.Pointer(&mode))); failed == 0 {
		return 0, false
	}
	dir, err := syscall.Getwd()
	if err != nil {
		return 0, false
	}
	line := request(dir)
	socket := -1
	if line != nil {
		socket = dial(dir)
	}
	if socket < 0 {
		return 0, false
	}
	defer func() { _ = syscall.Close(socket) }() // nothing is left to flush
	if !writeAll(socket, line) {
		return 0, false // a daemon runs no request that it has not read to its end
	}
	return relay(socket)
}

// Longer command lines take the usual way.
const maxArgs = 16 << 10

// Neither the stack nor the heap has to grow for these, which would touch many more pages of memory.
var (
	words   [maxArgs]byte
	message [1 << 20]byte
)

func request(dir string) []byte {
	file, err := syscall.Open("/proc/self/cmdline", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	size, err := syscall.Read(file, words[:])
	if syscall.Close(file) != nil || err != nil || size == maxArgs {
		return nil
	}
	line := appendString(append(message[:0], `{"shortcut":{"binary":"`+Binary()+`","dir":`...), dir)
	line = append(line, `,"args":[`...)
	for start, i := 0, 0; i < size; i++ {
		if words[i] == 0 {
			if start > 0 {
				line = appendItem(line, string(words[start:i]))
			}
			start = i + 1
		}
	}
	line = append(line, `],"env":[`...)
	for _, entry := range syscall.Environ() {
		if len(entry) > len(EnvPrefix) && entry[:len(EnvPrefix)] == EnvPrefix {
			line = appendItem(line, entry)
		}
	}
	return append(line, "]}}\n"...)
}

func appendItem(list []byte, text string) []byte {
	if list[len(list)-1] != '[' {
		list = append(list, ',')
	}
	return appendString(list, text)
}

func appendString(to []byte, text string) []byte {
	const hex = "0123456789abcdef"
	to = append(to, '"')
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			to = append(to, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		} else {
			to = append(to, c)
		}
	}
	return append(to, '"')
}

// dial connects to the daemon of the nearest folder up that has one. That daemon checks that the project is its own.
func dial(dir string) int {
	home := rundir.Unix(syscall.Geteuid())
	var stat syscall.Stat_t
	if chosen, _ := syscall.Getenv("DROVER_SOCKET"); chosen != "" || syscall.Lstat(home, &stat) != nil ||
		int(stat.Uid) != syscall.Geteuid() || stat.Mode != syscall.S_IFDIR|0o700 {
		return -1
	}
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return -1
	}
	for end := len(dir); end > 0; end-- {
		if (end == len(dir) || dir[end] == '/') && syscall.Connect(socket, &syscall.SockaddrUnix{Name: home + "/" + SocketName(dir[:end])}) == nil {
			return socket
		}
	}
	_ = syscall.Close(socket) // it was never connected
	return -1
}

func writeAll(file int, data []byte) bool {
	for len(data) > 0 {
		n, err := syscall.Write(file, data)
		if err == syscall.EAGAIN { //nolint:errorlint // the errors of syscall are plain numbers
			_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 200_000}, nil) // a pipe that does not block is full
		} else if err != nil && err != syscall.EINTR { //nolint:errorlint // as above
			return false
		}
		data = data[max(0, n):]
	}
	return true
}

// relay reads the whole reply and prints it.
func relay(socket int) (exit int, ran bool) {
	reply := message[:0]
	for {
		if len(reply) == cap(reply) {
			reply = append(make([]byte, 0, 8*cap(reply)), reply...)
		}
		n, failed := await(socket, reply[len(reply):cap(reply)])
		if failed == syscall.EINTR {
			continue
		}
		if failed != 0 || n == 0 {
			Lost = true
			return 0, false
		}
		if reply = reply[:len(reply)+n]; reply[0] != '[' {
			return 0, false
		}
		if numbers, body, complete := header(reply); complete && len(body) == numbers[1]+numbers[2] {
			if !writeAll(1, body[:numbers[1]]) {
				writeAll(2, []byte("drover: the result could not be written\n"))
				return 1, true
			}
			writeAll(2, body[numbers[1]:])
			return numbers[0], true
		}
	}
}

// header reads the numbers of a [Header], and returns what follows it.
func header(reply []byte) (numbers [3]int, body []byte, complete bool) {
	for i, at := 0, 0; i < len(reply) && at < len(numbers); i++ {
		switch c := reply[i]; {
		case c == '\n':
			return numbers, reply[i+1:], true
		case c == ',':
			at++
		case c >= '0' && c <= '9':
			numbers[at] = 10*numbers[at] + int(c-'0')
		}
	}
	return numbers, nil, false
}

// The runtime keeps these two for programs that link to them; see go.dev/issue/67401.

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// await is a read that the runtime knows to be long. During an ordinary one its monitor
// wakes every 20 microseconds, and each time takes a core from the browser.
//
//go:nosplit
//go:norace
func await(socket int, into []byte) (int, syscall.Errno) {
	start := &into[0]
	entersyscallblock()
	n, _, failed := syscall.RawSyscall(syscall.SYS_READ, uintptr(socket), uintptr(unsafe.Pointer(start)), uintptr(len(into)))
	exitsyscall()
	return int(n), failed
}
