//! One call by the program that is not recorded into a command buffer: passing it on, and storing it.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use vkreel_codec::records::{ApiCall, Body, Outcome};
use vkreel_codec::{Arena, Context, Encoder, Facts, Outputs, decode_call};
use vkreel_commands::{Class, class, newest_form};
use vkreel_journal::{Kind, Origin};
use vkreel_schema::{Args, Command, EntryPoint, Function, Returned, Returns};
use vulkanalia::vk;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::options::stacks;
use crate::options::validation::{self, Cause};
use crate::session::{Session, with_scratch};

/// How many different fruitless polls a thread can take turns with and still have each stored only once.
const REMEMBERED_POLLS: usize = 256;

thread_local! {
    /// Hashes of the polls that have told this thread nothing since it last did anything else.
    static FRUITLESS_POLLS: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// Having one is the proof that the program's arguments are valid, and stay so until it is dropped.
pub struct Call<'a> {
    entry: EntryPoint,
    args: *const u8,
    next: Function,
    pub session: &'static Session,
    /// The device that the call is made on, or 0.
    device: u64,
    context: &'a dyn Context,
    returned: Option<u64>,
}

impl<'a> Call<'a> {
    /// # Safety
    /// `args` points to valid arguments for `entry`, which `next` implements.
    pub unsafe fn new(entry: EntryPoint, args: *const u8, next: Function, session: &'static Session) -> Self {
        Self {
            entry,
            args,
            next,
            session,
            device: 0,
            context: session,
            returned: None,
        }
    }

    /// Makes it a call on a device, which owns the handles in it and knows what its arguments do not say.
    pub fn on_device(mut self, device: u64, context: &'a dyn Context) -> Self {
        (self.device, self.context) = (device, context);
        self
    }

    /// Lets `hook` handle the call, and gives the bits to return. The driver is called even if the hook panics.
    pub fn run(mut self, hook: impl FnOnce(&mut Self)) -> u64 {
        validation::set_cause(self.session, Cause::Layer);
        if catch_unwind(AssertUnwindSafe(|| hook(&mut self))).is_err() {
            self.session
                .limitation(format!("vkreel failed while it captured {}", self.entry.name()));
        }
        if self.returned.is_none() {
            self.forward();
        }
        validation::send_held(self.session);
        validation::set_cause(self.session, Cause::Unknown);
        self.returned.unwrap_or(0)
    }

    /// Lets `hook` handle the call as if the program had passed these arguments.
    ///
    /// # Safety
    /// They are valid too.
    pub unsafe fn with_args<A: Args>(&mut self, args: A, hook: impl FnOnce(&mut Self)) {
        assert_eq!(A::COMMAND, self.command());
        let args = (&raw const args).cast();
        self.returned = Some(Self { args, ..*self }.run(hook));
    }

    pub fn command(&self) -> Command {
        self.entry.command()
    }

    pub fn entry(&self) -> EntryPoint {
        self.entry
    }

    pub fn args<A: Args>(&self) -> A {
        assert_eq!(A::COMMAND, self.command());
        // SAFETY: The arguments are those of this command.
        unsafe { *self.args.cast() }
    }

    /// The call in its newest form, for the rules of commands. It lacks outputs, and the texels of a host's copy.
    pub fn decode<'b>(&self, arena: &'b Arena) -> Option<vkreel_codec::Call<'b>> {
        let has_texels = self.command() == Command::CopyMemoryToImage;
        let context = if has_texels { &WithoutTexels } else { self.context };
        with_scratch(|bytes| {
            // SAFETY: The arguments are valid.
            unsafe { Encoder::new(bytes, context, Outputs::Absent).call(self.command(), self.args) };
            Some(newest_form(decode_call(self.entry, bytes, arena).ok()?, arena))
        })
    }

    /// Success for a command that returns no `VkResult`.
    pub fn result(&self) -> vk::Result {
        let has_result = self.command().info().returns == Returns::Result;
        vk::Result::from_bits(self.returned.filter(|_| has_result).unwrap_or(0))
    }

    /// The bits of what the driver returned.
    pub fn returned(&self) -> u64 {
        self.returned.unwrap_or(0)
    }

    pub fn has_succeeded(&self) -> bool {
        self.result() == vk::Result::SUCCESS
    }

    /// Calls the driver with the program's own arguments.
    pub fn forward(&mut self) {
        // SAFETY: See `new`.
        let forward = || unsafe { self.command().invoke(self.args, self.next) };
        self.returned = Some(validation::of_call(self.session, forward));
    }

    /// Calls the driver with other arguments. The program's own are what is stored.
    ///
    /// # Safety
    /// They are valid too.
    pub unsafe fn forward_with<A: Args>(&mut self, args: A) {
        assert_eq!(A::COMMAND, self.command());
        // SAFETY: `next` implements this command.
        let forward = || unsafe { args.call(self.next) }.to_bits();
        self.returned = Some(validation::of_call(self.session, forward));
    }

    /// Returns this to the program, whether or not the driver has been called.
    pub fn answer(&mut self, result: vk::Result) {
        self.returned = Some(result.to_bits());
    }

    /// Tells the program whether it had room for all that it asked for.
    pub fn answer_enumeration(&mut self, is_complete: bool) {
        self.answer(match is_complete {
            true => vk::Result::SUCCESS,
            false => vk::Result::INCOMPLETE,
        });
    }

    /// Calls the driver and stores the call: first if it signals, submits or destroys, and afterwards if it observes
    /// or creates. That keeps the order between threads true.
    pub fn pass(&mut self) {
        let params = self.command().info().params.members;
        if params.iter().any(|member| member.is_output) || class(self.command()) == Class::Observe {
            if class(self.command()) == Class::Create {
                self.announce();
            }
            self.forward();
            self.store();
        } else {
            self.store_ahead();
            self.forward();
            self.store_outcome();
        }
    }

    /// Leaves the call with the recorder, for the case that the driver dies in it.
    pub fn announce(&self) {
        self.encode(Outputs::Absent, |args| self.send(true, &[], args));
    }

    /// Stores a call that has not been made yet. [`Call::store_outcome`] follows it.
    pub fn store_ahead(&self) {
        FRUITLESS_POLLS.try_with(|polls| polls.borrow_mut().clear()).ok();
        self.encode(Outputs::Absent, |args| self.send(false, &[], args));
    }

    pub fn store_outcome(&self) {
        if let Some(returned @ 1..) = self.returned {
            self.session
                .send(&self.session.origin(self.device), &Body::Outcome(Outcome { returned }));
        }
        validation::send_held(self.session);
    }

    /// Stores a call that has been made.
    pub fn store(&self) {
        self.encode(self.outputs(), |args| {
            if !self.repeats_a_fruitless_poll(args) {
                self.send(false, &[], args);
            }
        });
    }

    pub fn store_with(&self, facts: &Facts) {
        let mut encoded = Vec::new();
        facts.encode(&mut encoded);
        self.encode(self.outputs(), |args| self.send(false, &encoded, args));
    }

    fn outputs(&self) -> Outputs {
        use Command::*;
        let is_written = match self.command() {
            // Those that could not be made are null, and the others exist.
            CreateGraphicsPipelines | CreateComputePipelines | CreateRayTracingPipelinesKHR | CreateShadersEXT => true,
            _ => self.result().as_raw() >= 0 && !self.was_not_ready(),
        };
        if is_written { Outputs::Written } else { Outputs::Absent }
    }

    fn was_not_ready(&self) -> bool {
        [vk::Result::NOT_READY, vk::Result::TIMEOUT, vk::Result::EVENT_RESET].contains(&self.result())
    }

    fn repeats_a_fruitless_poll(&self, args: &[u8]) -> bool {
        // A counter only grows, so the same value again says nothing new.
        let is_poll = self.was_not_ready() || self.command() == Command::GetSemaphoreCounterValue;
        let remember = |polls: &RefCell<Vec<u64>>| {
            let mut polls = polls.borrow_mut();
            let hash = is_poll.then(|| xxh3_64_with_seed(args, self.entry.index().into()));
            let is_repeat = hash.is_some_and(|hash| polls.contains(&hash));
            if !is_repeat {
                if !is_poll || polls.len() == REMEMBERED_POLLS {
                    polls.clear();
                }
                polls.extend(hash);
            }
            is_repeat
        };
        FRUITLESS_POLLS.try_with(remember).unwrap_or(false)
    }

    fn encode(&self, outputs: Outputs, then: impl FnOnce(&[u8])) {
        if self.session.is_connected() {
            with_scratch(|bytes| {
                // SAFETY: See `new`. Outputs are read only once the driver has written them.
                unsafe { Encoder::new(bytes, self.context, outputs).call(self.command(), self.args) };
                then(bytes);
            });
        }
    }

    fn send(&self, is_unfinished: bool, facts: &[u8], args: &[u8]) {
        let body = Body::ApiCall(ApiCall {
            returned: self.returned(),
            is_unfinished,
            facts,
            ..ApiCall::new(self.entry, &[])
        });
        let kind = if is_unfinished { Kind::Intent } else { Kind::Record };
        let stack = stacks::of_call(self.session, self.command());
        let stack: Vec<u8> = stack.into_iter().flat_map(u64::to_le_bytes).collect();
        let mut origin: Origin = self.session.origin(self.device);
        origin.stack = &stack;
        self.session.send_body(kind(body.kind()), &origin, &body, &[args]);
    }
}

struct WithoutTexels;

impl Context for WithoutTexels {
    unsafe fn host_copy_size(&self, _: &vk::CopyMemoryToImageInfo, _: &vk::MemoryToImageCopy) -> usize {
        0
    }
}
