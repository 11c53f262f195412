//! The viewer's server: its page, and the query catalogue over HTTP.
//!
//! ```no_run
//! let capture = vkreel_api::Capture::open("game.reel".as_ref(), Default::default())?;
//! let server = vkreel_server::Server::bind(vec![capture], 0)?;
//! println!("{}", server.address());
//! server.run()?;
//! # Ok::<(), vkreel_api::Error>(())
//! ```
#![forbid(unsafe_code)]

mod diff;
mod failure;
mod guard;
mod page;
mod queries;
mod session;
mod start_page;
mod state;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use vkreel_api::{Capture, Error, Result};
use vkreel_platform::signals::Interrupts;

pub use self::start_page::StartPage;
use self::state::ViewerState;

/// Room for a replacement texture in base64.
const MAX_REQUEST_BYTES: usize = 64 << 20;

/// A server that listens on the loopback interface and has yet to answer.
pub struct Server {
    listener: TcpListener,
    port: u16,
    state: Arc<ViewerState>,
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
        let state = Arc::new(ViewerState {
            token,
            captures,
            opened,
            thumbnails,
            cancellations: 0.into(),
        });
        Ok(Self { listener, port, state })
    }

    /// The port that it listens on, also where the system chose it.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The page's address, with its token.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.state.token)
    }

    /// What to give a browser in place of the address. Keep it for as long as the server runs.
    pub fn start_page(&self) -> io::Result<StartPage> {
        StartPage::new(&self.address())
    }

    /// Answers until the process is interrupted or told to end.
    pub fn run(self) -> Result<()> {
        // The first model is built while the browser starts. If that fails, the page hears of it when it asks.
        let state = self.state.clone();
        std::thread::spawn(move || state.capture(0)?.frame(None)?.inspector().model().map(drop));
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
            .layer(middleware::from_fn_with_state(self.state.clone(), guard::admit))
            .with_state(self.state);
        self.listener.set_nonblocking(true)?;
        let listener = axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(self.listener)?, |stream| {
            // It only makes small answers arrive sooner.
            stream.set_nodelay(true).ok();
        });
        let interrupts = Interrupts::catch_shutdown()?;
        tokio::select! {
            outcome = axum::serve(listener, routes).into_future() => outcome,
            _ = tokio::task::spawn_blocking(|| interrupts.wait()) => Ok(()),
        }
    }
}
