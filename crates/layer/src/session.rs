//! This process's connection to its recorder.

use std::cell::{Cell, RefCell};
use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32};
use std::sync::{Mutex, Once};
use std::time::Instant;

use rustc_hash::FxHashSet;
use vkreel_codec::Context;
use vkreel_codec::records::{Body, Limitation};
use vkreel_journal::{Answer, Kind, MappedTracking, NextPlace, Origin, Question, Sender, Settings, Switches};
use vkreel_platform::own_process;
use vkreel_platform::page_watcher::PageWatcher;
use vulkanalia::vk;

use crate::activation::{ARE_HOOKS_REMOVED, recorder_name};
use crate::frame_count::FrameCount;
use crate::gate::Gate;
use crate::support::{lock, warn};

/// A thread keeps scratch buffers of up to this size between calls.
const KEPT_SCRATCH_SIZE: usize = 1 << 20;

/// Null or a leaked session. A forked child starts again from null.
static CURRENT: AtomicPtr<Session> = AtomicPtr::new(std::ptr::null_mut());

thread_local! {
    static THREAD_NUMBER: Cell<u32> = const { Cell::new(0) };
    static IS_OWN_THREAD: Cell<bool> = const { Cell::new(false) };
    /// One for each depth to which the uses of [`with_scratch`] have nested.
    static SCRATCH: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

pub struct Session {
    sender: Sender,
    pub settings: Settings,
    pub frames: FrameCount,
    pub gate: Gate,
    /// `None` where the kernel cannot report written pages.
    pub watcher: Option<PageWatcher>,
    is_connected: AtomicBool,
    began: Instant,
    thread_count: AtomicU32,
    limitations: Mutex<FxHashSet<String>>,
}

impl Session {
    /// Connects on first use. Without a recorder the layer stands aside.
    pub fn of_process() -> Option<&'static Self> {
        static CONNECTING: Mutex<()> = Mutex::new(());
        let _connecting = lock(&CONNECTING);
        Self::current().or_else(|| Self::connect(&recorder_name().filter(|_| !ARE_HOOKS_REMOVED.load(Relaxed))?).ok())
    }

    pub fn current() -> Option<&'static Self> {
        // SAFETY: Sessions are never freed.
        unsafe { CURRENT.load(Acquire).as_ref() }
    }

    fn connect(name: &str) -> io::Result<&'static Self> {
        static HANDLERS: Once = Once::new();
        let (sender, settings) = Sender::connect(name)?;
        let wants_watcher = settings.mapped_tracking != MappedTracking::Compare;
        let session = Box::leak(Box::new(Self {
            sender,
            watcher: wants_watcher.then(PageWatcher::open).flatten(),
            settings,
            frames: FrameCount::default(),
            gate: Gate::default(),
            is_connected: AtomicBool::new(true),
            began: Instant::now(),
            thread_count: AtomicU32::new(0),
            limitations: Mutex::default(),
        }));
        CURRENT.store(session, Release);
        HANDLERS.call_once(|| {
            // SAFETY: The handler uses only atomics, and closes a socket.
            unsafe { own_process::on_fork(leave_to_parent) };
            own_process::on_exit(mark_exit);
        });
        Ok(session)
    }

    pub fn switches(&self) -> &Switches {
        self.sender.switches()
    }

    pub fn mark_exit(&self) {
        self.sender.mark_exit();
    }

    pub fn is_connected(&self) -> bool {
        self.is_connected.load(Relaxed)
    }

    pub fn wants_checksums(&self) -> bool {
        self.switches().checksums.load(Relaxed) && self.is_connected()
    }

    pub fn wants_picture(&self, frame: u64) -> bool {
        let screenshots = self.settings.screenshots.as_ref();
        self.switches().pictures.load(Relaxed) || screenshots.is_some_and(|list| list.contains(frame))
    }

    /// What the calling thread sends from now on is vkreel's own, and takes none of the program's thread numbers.
    pub fn mark_own_thread() {
        IS_OWN_THREAD.set(true);
    }

    /// The calling thread, now. `device` owns the handles that the message will name.
    pub fn origin(&self, device: u64) -> Origin<'static> {
        if THREAD_NUMBER.get() == 0 && !IS_OWN_THREAD.get() {
            THREAD_NUMBER.set(self.thread_count.fetch_add(1, Relaxed) + 1);
        }
        Origin {
            thread: THREAD_NUMBER.get(),
            device,
            time: self.began.elapsed().as_nanos() as u64,
            stack: &[],
        }
    }

    pub fn send(&self, origin: &Origin, body: &Body) {
        self.send_with_tail(origin, body, &[]);
    }

    /// Sends a record whose last field, which `body` leaves empty, is the parts of `tail`. They are copied only once.
    pub fn send_with_tail(&self, origin: &Origin, body: &Body, tail: &[&[u8]]) {
        self.send_body(Kind::Record(body.kind()), origin, body, tail);
    }

    pub fn send_body(&self, kind: Kind, origin: &Origin, body: &Body, tail: &[&[u8]]) {
        with_scratch(|head| {
            body.write(head);
            if let Some(length) = head.last_chunk_mut().filter(|_| !tail.is_empty()) {
                *length = (tail.iter().map(|part| part.len()).sum::<usize>() as u32).to_le_bytes();
            }
            self.send_bytes(kind, origin, head, tail);
        });
    }

    pub fn send_bytes(&self, kind: Kind, origin: &Origin, head: &[u8], tail: &[&[u8]]) {
        if self.is_connected()
            && let Err(error) = self.sender.send(kind, origin, head, tail)
        {
            self.failed(&error);
        }
    }

    /// That of the calling thread, which has one only once it has sent something.
    pub fn next_place(&self) -> Option<NextPlace> {
        let thread = Some(THREAD_NUMBER.get()).filter(|thread| *thread != 0)?;
        self.sender.next_place(thread)
    }

    /// `None` if the recorder has gone.
    pub fn ask(&self, question: &Question) -> Option<Answer> {
        let answer = self
            .is_connected()
            .then(|| self.sender.ask(&self.origin(0), question))?;
        answer.inspect_err(|error| self.disconnect(error)).ok()
    }

    /// Notes, once, something that makes the capture less than exact.
    pub fn limitation(&self, text: impl Into<String>) {
        let text = text.into();
        if self.is_connected() && lock(&self.limitations).insert(text.clone()) {
            self.send(&self.origin(0), &Body::Limitation(Limitation { text: text.as_bytes() }));
        }
    }

    #[cold]
    fn failed(&self, error: &io::Error) {
        if error.kind() == io::ErrorKind::BrokenPipe {
            self.disconnect(error)
        } else {
            self.limitation(error.to_string())
        }
    }

    fn disconnect(&self, error: &io::Error) {
        if self.is_connected.swap(false, Relaxed) {
            warn(format_args!(
                "the capture has stopped, and the program runs on: {error}"
            ));
        }
    }
}

/// The context of calls that have no device.
impl Context for Session {
    fn unknown_struct(&self, s_type: vk::StructureType) {
        let number = s_type.as_raw();
        self.limitation(format!(
            "the program passed a struct of type {number}, which this vkreel does not know"
        ));
    }
}

/// Lends an empty buffer. Uses may nest, and may come while the thread is being destroyed.
pub fn with_scratch<R>(work: impl FnOnce(&mut Vec<u8>) -> R) -> R {
    let kept = SCRATCH.try_with(|kept| kept.borrow_mut().pop());
    let mut buffer = kept.ok().flatten().unwrap_or_default();
    let result = work(&mut buffer);
    if buffer.capacity() <= KEPT_SCRATCH_SIZE {
        buffer.clear();
        SCRATCH.try_with(|kept| kept.borrow_mut().push(buffer)).ok();
    }
    result
}

/// A forked child never writes to its parent's journal. If it makes an instance, it gets a session of its own.
unsafe extern "C" fn leave_to_parent() {
    if let Some(session) = Session::current() {
        CURRENT.store(std::ptr::null_mut(), Release);
        THREAD_NUMBER.set(0);
        session.is_connected.store(false, Relaxed);
        // SAFETY: A session that is not connected never uses or closes its socket.
        unsafe { session.sender.close_in_fork() };
    }
}

extern "C" fn mark_exit() {
    if let Some(session) = Session::current() {
        session.mark_exit();
    }
}
