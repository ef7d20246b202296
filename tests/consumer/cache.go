package consumer

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// RemoteCache is an HTTP cache on the loopback interface.
type RemoteCache struct {
	URL string
	// Server says what serves it.
	Server string
	Stop   func()
}

const nginxConfiguration = `
daemon off;
user %[3]s;
pid %[1]s/nginx.pid;
error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path %[1]s/temp;
  proxy_temp_path %[1]s/temp;
  fastcgi_temp_path %[1]s/temp;
  uwsgi_temp_path %[1]s/temp;
  scgi_temp_path %[1]s/temp;
  server {
    listen %[2]s;
    root %[1]s/store;
    log_not_found off;
    dav_methods PUT;
    create_full_put_path on;
    client_max_body_size 1G;
  }
}
`

// StartCache starts nginx with WebDAV, keeping its files in dir. Without nginx on PATH it serves from memory.
func StartCache(dir string) (*RemoteCache, error) {
	nginx, err := exec.LookPath("nginx")
	if err != nil {
		server := httptest.NewServer(new(memoryCache))
		return &RemoteCache{server.URL, "an in-process server", server.Close}, nil
	}
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := probe.Addr().String()
	probe.Close()
	owner, err := user.Current()
	if err != nil {
		return nil, err
	}
	configuration := filepath.Join(dir, "nginx.conf")
	if err := os.WriteFile(configuration, fmt.Appendf(nil, nginxConfiguration, dir, address, owner.Username), 0o666); err != nil {
		return nil, err
	}
	server := exec.Command(nginx, "-e", "stderr", "-p", dir, "-c", configuration)
	server.Stderr = os.Stderr
	if err := server.Start(); err != nil {
		return nil, err
	}
	stop := func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	}
	for range 200 {
		var connection net.Conn
		if connection, err = net.Dial("tcp", address); err == nil {
			return &RemoteCache{"http://" + address, "nginx", stop}, connection.Close()
		}
		time.Sleep(50 * time.Millisecond)
	}
	stop()
	return nil, fmt.Errorf("nginx did not start: %w", err)
}

type memoryCache struct{ entries sync.Map }

func (c *memoryCache) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPut {
		if content, ok := c.entries.Load(r.URL.Path); ok {
			_, _ = w.Write(content.([]byte))
		} else {
			http.NotFound(w, r)
		}
	} else if content, err := io.ReadAll(r.Body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else {
		c.entries.Store(r.URL.Path, content)
	}
}
