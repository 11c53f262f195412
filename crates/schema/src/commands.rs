//! Commands, their other names, their parameters as structs, and calling them.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::fmt;

use vulkanalia::vk;

use crate::Struct;
use crate::generated::commands::{ALIASES, COMMANDS};

/// A command's row in the tables.
#[derive(Debug)]
pub struct CommandInfo {
    pub level: Level,
    pub returns: Returns,
    /// The registry lists it as doing work on the device, as draws, copies and the beginning of a pass do.
    pub is_action: bool,
    pub params: Struct,
}

/// What a command is called on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Global,
    /// An instance or a physical device.
    Instance,
    Device,
    Queue,
    /// `vkBeginCommandBuffer`, `vkCmd*` and `vkEndCommandBuffer`.
    Recorded,
}

/// The kind of value that a command returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    Nothing,
    Result,
    Address,
    Number,
}

pub(crate) const fn command(level: Level, returns: Returns, is_action: bool, params: Struct) -> CommandInfo {
    CommandInfo {
        level,
        returns,
        is_action,
        params,
    }
}

/// A Vulkan function of any signature.
pub type Function = unsafe extern "system" fn();

/// The parameters of one command.
pub trait Args: Copy + 'static {
    /// The command that takes them.
    const COMMAND: Command;
    /// What the command returns.
    type Output: Returned;

    /// # Safety
    /// `function` implements this command, and the arguments are valid for it.
    unsafe fn call(&self, function: Function) -> Self::Output;
}

/// A return value as the 64 bits that a file keeps. A `VkResult` is in the low half.
pub trait Returned: Copy {
    /// Zero-extended, and 0 for a command that returns nothing.
    fn to_bits(self) -> u64;
    /// The reverse of [`Returned::to_bits`]. Bits that the type has no room for are dropped.
    fn from_bits(bits: u64) -> Self;
}

macro_rules! returned {
    ($($type:ty: $to:expr, $from:expr;)*) => {$(
        impl Returned for $type {
            #[inline]
            fn to_bits(self) -> u64 {
                $to(self)
            }

            #[inline]
            fn from_bits(bits: u64) -> Self {
                $from(bits)
            }
        }
    )*};
}

returned! {
    (): |()| 0, |_| ();
    u32: u64::from, |bits| bits as u32;
    u64: u64::from, u64::from;
    vk::Result: |result: vk::Result| u64::from(result.as_raw() as u32), |bits| vk::Result::from_raw(bits as i32);
}

macro_rules! define_commands {
    ($($class:ident $name:ident [$($alias:literal)*] ($($param:ident: $type:ty $([$count:ident])?),*) -> $output:ty;)*) => {
        /// A command, by its one current name. The numbers differ between releases: files keep names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum Command { $($name),* }

        static ALL: [Command; COMMAND_COUNT] = [$(Command::$name),*];
        const COMMAND_COUNT: usize = [$(Command::$name),*].len();

        /// The parameters of each command as a C struct, named as the bindings name struct members.
        pub mod args {
            use vulkanalia::vk;

            $(
                /// The parameters of the command of this name.
                #[derive(Clone, Copy)]
                #[repr(C)]
                pub struct $name { $(pub $param: $type),* }

                impl $name {
                    /// Takes what the function does, in its order.
                    #[allow(clippy::too_many_arguments)]
                    #[inline(always)]
                    pub fn new($($param: $type),*) -> Self {
                        Self { $($param),* }
                    }
                }

                impl super::Args for $name {
                    const COMMAND: super::Command = super::Command::$name;
                    type Output = $output;

                    #[inline(always)]
                    unsafe fn call(&self, function: super::Function) -> $output {
                        // SAFETY: The caller says that the function has this signature.
                        unsafe {
                            let function: unsafe extern "system" fn($($type),*) -> $output =
                                std::mem::transmute(function);
                            function($(self.$param),*)
                        }
                    }
                }
            )*
        }

        static INVOKERS: [unsafe fn(*const u8, Function) -> u64; COMMAND_COUNT] = [$(invoke::<args::$name>),*];
        #[cfg(test)]
        static ARGS_SIZES: [usize; COMMAND_COUNT] = [$(size_of::<args::$name>()),*];
    };
}

with_signatures!(define_commands);

unsafe fn invoke<A: Args>(args: *const u8, function: Function) -> u64 {
    // SAFETY: As for `Command::invoke`.
    unsafe { (*args.cast::<A>()).call(function).to_bits() }
}

impl Command {
    /// In order of name.
    pub const fn all() -> &'static [Self] {
        &ALL
    }

    /// Its row in the tables.
    #[inline]
    pub const fn info(self) -> &'static CommandInfo {
        &COMMANDS[self as usize]
    }

    /// As in C, with `vk`.
    pub fn name(self) -> &'static str {
        self.info().params.name
    }

    /// Calls `function` and returns the [`Returned`] bits.
    ///
    /// # Safety
    /// `args` points to this command's struct of [`args`], and as for [`Args::call`].
    #[inline]
    pub unsafe fn invoke(self, args: *const u8, function: Function) -> u64 {
        // SAFETY: The invoker at this index is this command's.
        unsafe { INVOKERS[self as usize](args, function) }
    }
}

/// One of the names under which a command is called, such as `vkCmdBeginRenderingKHR`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryPoint(u16);

impl EntryPoint {
    /// The number of commands and aliases together.
    pub const COUNT: usize = COMMAND_COUNT + ALIASES.len();

    /// Each command's current name, and then the aliases.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    /// The reverse of [`EntryPoint::index`]; `None` from [`EntryPoint::COUNT`] up.
    #[inline]
    pub const fn from_index(index: u16) -> Option<Self> {
        if (index as usize) < Self::COUNT {
            Some(Self(index))
        } else {
            None
        }
    }

    /// Takes a name as in C, with `vk`. `None` if the tables lack it.
    pub fn from_name(name: &str) -> Option<Self> {
        let alias = || Some(COMMAND_COUNT + ALIASES.iter().position(|alias| alias.0 == name)?);
        let own = COMMANDS.binary_search_by_key(&name, |info| info.params.name);
        Some(Self(own.ok().or_else(alias)? as u16))
    }

    /// Its number in this release, which is below [`EntryPoint::COUNT`].
    #[inline]
    pub const fn index(self) -> u16 {
        self.0
    }

    /// The command that this is a name of.
    #[inline]
    pub fn command(self) -> Command {
        let index = usize::from(self.0);
        ALL.get(index)
            .copied()
            .unwrap_or_else(|| ALIASES[index - COMMAND_COUNT].1)
    }

    /// As in C, with `vk`. An alias keeps its own.
    pub fn name(self) -> &'static str {
        usize::from(self.0)
            .checked_sub(COMMAND_COUNT)
            .map_or_else(|| self.command().name(), |alias| ALIASES[alias].0)
    }
}

impl From<Command> for EntryPoint {
    #[inline]
    fn from(command: Command) -> Self {
        Self(command as u16)
    }
}

impl fmt::Debug for EntryPoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// The functions of one instance or device.
pub struct Dispatch(Box<[Option<Function>; EntryPoint::COUNT]>);

impl Dispatch {
    /// Looks up every entry point of the `levels` through `find`, which is `vkGet*ProcAddr`.
    pub fn load(levels: &[Level], mut find: impl FnMut(&CStr) -> Option<Function>) -> Self {
        let mut functions = Box::new([None; EntryPoint::COUNT]);
        for entry in EntryPoint::all().filter(|entry| levels.contains(&entry.command().info().level)) {
            functions[usize::from(entry.0)] = CString::new(entry.name()).ok().and_then(|name| find(&name));
        }
        Self(functions)
    }

    /// The function of exactly this name.
    #[inline]
    pub fn exact(&self, entry: EntryPoint) -> Option<Function> {
        self.0[usize::from(entry.0)]
    }

    /// The function of this name or, where the driver lacks it, of another name for the same command.
    #[inline]
    pub fn get(&self, entry: impl Into<EntryPoint>) -> Option<Function> {
        let entry = entry.into();
        self.exact(entry).or_else(|| self.by_any_name(entry.command()))
    }

    #[cold]
    fn by_any_name(&self, command: Command) -> Option<Function> {
        let mut aliases = ALIASES.iter().zip(&self.0[COMMAND_COUNT..]);
        let by_alias = || aliases.find_map(|(alias, function)| function.filter(|_| alias.1 == command));
        self.exact(command.into()).or_else(by_alias)
    }

    /// Calls the command, or returns `None` if the driver lacks it.
    ///
    /// # Safety
    /// The arguments are valid for the command, on the instance or device that this table was loaded from.
    #[inline]
    pub unsafe fn call<A: Args>(&self, args: A) -> Option<A::Output> {
        // SAFETY: The function was looked up under one of this command's names.
        self.get(A::COMMAND).map(|function| unsafe { args.call(function) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_lay_parameters_out_as_the_compiler_does() {
        for (command, size) in ALL.iter().zip(ARGS_SIZES) {
            assert_eq!(usize::from(command.info().params.size), size, "{command:?}");
        }
    }

    #[test]
    fn every_name_finds_its_entry_point() {
        for entry in EntryPoint::all() {
            assert_eq!(EntryPoint::from_name(entry.name()), Some(entry));
        }
    }
}
