//! What the process does on a signal.

/// Calls `interrupt` on Ctrl-C, SIGTERM and SIGHUP. Without the handlers the work is as right,
/// only less tidy when it is stopped, so a failure to install them is no error.
#[cfg(not(unix))]
pub(super) fn install(interrupt: impl FnMut() + Send + 'static) {
    let _ = ctrlc::set_handler(interrupt);
}

/// Calls `interrupt` on Ctrl-C, SIGTERM and SIGHUP, and removes the drafts on a fatal signal.
/// Any but Ctrl-C stays ignored if the process was started so, as by nohup.
#[cfg(unix)]
#[expect(
    unsafe_code,
    reason = "no safe interface tells whether a signal is ignored"
)]
pub(super) fn install(interrupt: impl FnMut() + Send + 'static) {
    use libc::{SIG_DFL, SIG_IGN, c_int, sighandler_t};
    use libc::{SIGABRT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};

    /// Returns the handler that there was.
    fn set(signal: c_int, handler: sighandler_t) -> sighandler_t {
        // SAFETY: the handler is SIG_DFL, SIG_IGN or `die`, which waits for no lock of ours.
        unsafe { libc::signal(signal, handler) }
    }

    extern "C" fn die(signal: c_int) {
        super::drafts::remove_at_once();
        set(signal, SIG_DFL);
        // SAFETY: raise may be called from a handler, and has no other condition.
        unsafe { libc::raise(signal) };
    }

    let mut ignored = Vec::new();
    for signal in [SIGINT, SIGTERM, SIGHUP, SIGABRT, SIGQUIT, SIGXCPU, SIGXFSZ] {
        // A script's background jobs all start with SIGINT ignored, and it must still stop them.
        if set(signal, SIG_IGN) == SIG_IGN && signal != SIGINT {
            ignored.push(signal);
        } else {
            set(signal, die as extern "C" fn(c_int) as sighandler_t);
        }
    }
    // Should this fail, the three signals that it is for end the process as the others do.
    let _ = ctrlc::set_handler(interrupt);
    for signal in ignored {
        set(signal, SIG_IGN);
    }
}
