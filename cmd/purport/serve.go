package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/server"
	"github.com/purport/purport/internal/server/store"
	"github.com/purport/purport/internal/threads"
	"github.com/purport/purport/model"
)

const (
	tokenVariable = "PURPORT_TOKEN"
	defaultStore  = "purport.db"
)

type serveFlags struct {
	address, store, tokenFile string
	cacheMiB                  int
	config                    server.Config
	chat                      chatFlags
	apps                      appFlags
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := withAction(&cobra.Command{
		Use:   "serve",
		Short: "Serve a model over HTTP, with each user's lessons and a web page",
		Long: `Serve a model over HTTP, with each user's lessons and a web page.

/openapi.json describes the routes. POST /v1/reload or SIGHUP loads the model's file
again. An address that is not loopback needs a bearer token, from --token-file or
` + tokenVariable + `. Whoever can call the server may act as any user.

POST /v1/chat/completions answers OpenAI's clients with tool calls. What the model doubts
or cannot do goes to --fallback, whose key is read from ` + fallbackKeyVariable + `.`,
		Example: `  purport serve -m home.safetensors
  curl localhost:8080/v1/parse -d '{"sentence": "turn off the hall lights", "user": "ann"}'
  purport serve -m assistant.safetensors --fallback http://localhost:11434/v1 --fallback-model qwen3`,
		Args: cobra.NoArgs,
	}, func(c *call, _ []string) error { return f.serve(c) })
	flags := cmd.Flags()
	flags.StringVarP(&f.config.ModelPath, "model", "m", "", "`MODEL` file (default: train the embedded sample)")
	flags.BoolVar(&f.config.Loading.Map, "map", false, "map the encoder's weights from the model's file; then replace that with train or mv, never with cp")
	flags.StringVar(&f.address, "addr", "127.0.0.1:8080", "`HOST:PORT` to listen on")
	flags.StringVar(&f.store, "store", defaultStore, "`PATH_OR_URL` of the lessons: an SQLite file, or postgres://...")
	flags.StringVar(&f.tokenFile, "token-file", "", "`FILE` that holds the bearer token")
	flags.IntVar(&f.config.MaxLessons, "max-lessons", server.DefaultMaxLessons, "most lessons for each user")
	flags.IntVar(&f.config.Queue, "queue", server.DefaultQueue, "most parse requests under way, and most chat requests")
	flags.IntVar(&f.cacheMiB, "cache-mib", server.DefaultCacheBytes>>20, "memory for cached lessons, in MiB")
	flags.DurationVar(&f.config.Timeout, "timeout", server.DefaultTimeout, "time limit of a request")
	flags.BoolVar(&f.config.LogSentences, "log-sentences", false, "log every parse and lesson, with its user and text")
	f.chat.register(cmd)
	f.apps.register(cmd)
	return cmd
}

func (f *serveFlags) serve(c *call) (err error) {
	if err := f.complete(c); err != nil {
		return err
	}
	ctx := c.interruptible()
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)

	listener, err := server.Listen(f.address, f.config.Token)
	if errors.Is(err, server.ErrNeedsToken) {
		return usagef("%w; set %s or --token-file", err, tokenVariable)
	} else if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	var release func()
	if f.config.Instructor, release, err = f.apps.load(c, f.config.Threads); err != nil {
		return err
	}
	defer release()
	m, err := f.load(ctx)
	if err != nil {
		return err
	}
	lessons, err := store.Open(ctx, f.store)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lessons.Close()) }()
	// Go looks at the network only when one of its processors is idle, or every 10 ms.
	// The server limits its own parses and lessons, so these are left for the rest.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2*f.config.Threads + 2))
	s := server.New(m, lessons, f.config)
	go server.PaceCollector(ctx)
	go s.ReloadOn(ctx, hangups)
	return s.Serve(ctx, listener)
}

// complete checks the flags and fills in the rest of the configuration.
func (f *serveFlags) complete(c *call) error {
	const most = 1 << 20
	for name, value := range map[string]int{"max-lessons": f.config.MaxLessons, "queue": f.config.Queue, "cache-mib": f.cacheMiB} {
		if value < 1 || value > most {
			return usagef("--%s must be between 1 and %d, not %d", name, most, value)
		}
	}
	if f.config.Timeout <= 0 {
		return usagef("--timeout must be positive, not %v", f.config.Timeout)
	}
	if err := f.chat.configure(c, &f.config); err != nil {
		return err
	}
	f.config.Threads, f.config.CacheBytes = threads.Limit(c.threads), f.cacheMiB<<20
	f.config.Log = slog.New(slog.NewTextHandler(c.ErrOrStderr(), nil))
	if c.json {
		f.config.Log = slog.New(slog.NewJSONHandler(c.ErrOrStderr(), nil))
	}
	f.config.Token = strings.TrimSpace(os.Getenv(tokenVariable))
	if f.tokenFile != "" {
		var err error
		if f.config.Token, err = readToken(f.tokenFile); err != nil {
			return err
		}
	}
	if strings.ContainsFunc(f.config.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("the token must be one line of ASCII without spaces")
	}
	return nil
}

func readToken(path string) (string, error) {
	const most = 64 << 10 // more than a request's headers can hold
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the token: %w", err)
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, most+1))
	token := strings.Trim(string(content), "\ufeff \t\r\n")
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the token: %w", err)
	case len(content) > most:
		return "", fmt.Errorf("%s has more than %d KiB; name a file that holds only the token", path, most>>10)
	case token == "":
		return "", fmt.Errorf("%s is empty; put a long random token in it", path)
	}
	return token, nil
}

func (f *serveFlags) load(ctx context.Context) (*model.Model, error) {
	if f.config.ModelPath != "" {
		return model.LoadWith(f.config.ModelPath, f.config.Loading)
	}
	f.config.Log.Info("training the embedded sample, since no -m was given")
	m, _, err := trainSample(ctx, f.config.Threads, nil)
	return m, err
}
