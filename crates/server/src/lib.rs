//! The viewer's server: its page, and the query catalogue over HTTP.
//!
//! ```no_run
//! let capture = vkreel_api::Capture::open("game.reel".as_ref(), Default::default())?;
//! let server = vkreel_server::Server::bind(vec![capture], 0)?;
//! println!("{}", server.address());
//! server.run()?;
//! # Ok::<(), vkreel_api::Error>(())
//! ```

mod diff;
mod failure;
mod guard;
mod page;
mod queries;
mod session;
mod start_page;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use tokio::signal::unix::{SignalKind, signal};
use vkreel_api::{Capture, Error, QueryError, Result, Thumbnails};

use self::failure::Failure;
pub use self::start_page::StartPage;

/// Room for a replacement texture in base64.
const MAX_REQUEST_BYTES: usize = 64 << 20;

/// A server that listens on the loopback interface and has yet to answer.
pub struct Server {
    listener: TcpListener,
    port: u16,
    shared: Arc<Shared>,
}

/// What every request can reach.
struct Shared {
    /// The first part of every path. It keeps out other users of the machine, and other pages in the browser.
    token: String,
    captures: Vec<Capture>,
    /// How many of them the user opened. A lone one has a twin, whose replay is the other side of a comparison.
    opened: usize,
    /// One for each capture.
    thumbnails: Vec<Mutex<Thumbnails>>,
    /// Counts the requests to cancel. A query gives up once this changes.
    cancellations: AtomicU64,
}

impl Shared {
    fn capture(&self, index: usize) -> Result<&Capture, QueryError> {
        QueryError::check_index("capture", index as u64, self.captures.len() as u64).map(|_| &self.captures[index])
    }
}

impl Server {
    /// A second capture is one to compare the first with. Port 0 stands for any that is free.
    pub fn bind(mut captures: Vec<Capture>, port: u16) -> Result<Self> {
        let failed = || Error::io(format!("listen on port {port}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed())?;
        let port = listener.local_addr().map_err(failed())?.port();
        let token = guard::new_token().map_err(Error::io("make a token"))?;
        let opened = captures.len();
        if let [only] = &captures[..] {
            captures.push(Capture::new(only.reader().clone(), only.options().clone()));
        }
        let thumbnails = captures.iter().map(|capture| capture.thumbnails().into()).collect();
        let shared = Arc::new(Shared {
            token,
            captures,
            opened,
            thumbnails,
            cancellations: AtomicU64::new(0),
        });
        Ok(Self { listener, port, shared })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// The page's address, with its token.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.shared.token)
    }

    /// What to give a browser in place of the address. Keep it for as long as the server runs.
    pub fn start_page(&self) -> io::Result<StartPage> {
        StartPage::new(&self.address())
    }

    /// Answers until the process is interrupted or told to end.
    pub fn run(self) -> Result<()> {
        // The first model is built while the browser starts. If that fails, the page hears of it when it asks.
        let shared = self.shared.clone();
        std::thread::spawn(move || shared.capture(0)?.frame(None)?.inspector().model().map(drop));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(Error::io("start the server"))?;
        let outcome = runtime.block_on(self.serve());
        runtime.shutdown_background();
        outcome.map_err(Error::io("serve the viewer"))
    }

    async fn serve(self) -> io::Result<()> {
        let api = Router::new()
            .route("/session", get(session::describe))
            .route("/activity", get(session::activity))
            .route("/cancel", post(session::cancel))
            .route("/thumbnails", post(session::thumbnails))
            .route("/diff", post(diff::answer))
            .route("/query/{name}", post(queries::answer));
        let routes = page::routes()
            .nest("/{token}/api", api)
            .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
            .layer(middleware::from_fn_with_state(self.shared.clone(), guard::admit))
            .with_state(self.shared);
        self.listener.set_nonblocking(true)?;
        let listener = axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(self.listener)?, |stream| {
            // It only makes small answers arrive sooner.
            stream.set_nodelay(true).ok();
        });
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        // Under `nohup` the signal stays ignored.
        let mut hangup = (!ignores_hangup()).then(|| signal(SignalKind::hangup())).transpose()?;
        tokio::select! {
            outcome = axum::serve(listener, routes).into_future() => outcome,
            _ = interrupt.recv() => Ok(()),
            _ = terminate.recv() => Ok(()),
            Some(()) = async { hangup.as_mut()?.recv().await } => Ok(()),
        }
    }
}

fn ignores_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|signals| signals >> (SignalKind::hangup().as_raw_value() - 1) & 1 != 0)
}

/// Runs `work` on a thread of its own, so that a slow answer holds up no other.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T, Failure> {
    let outcome = tokio::task::spawn_blocking(work).await;
    Ok(outcome.map_err(|panic| Error::Unavailable(format!("a fault in vkreel: {panic}")))??)
}
