//! A rule for each command: its class, and what a call of it does. Only the newest form of a command has one.

/// Defines `class` and `describe` for some commands. A row is `Command(arguments): class => what it tells the describer`.
/// Those in the last block reach no contents.
macro_rules! rules {
    (
        $out:ident;
        $($($name:ident)|+ ($args:pat): $class:expr => $body:expr,)*
        $(_ => { $($($plain:ident)|+: $plain_class:expr,)* })?
    ) => {
        pub(super) const fn class(command: vkreel_schema::Command) -> Option<Class> {
            Some(match command {
                $($(vkreel_schema::Command::$name)|+ => $class,)*
                $($($(vkreel_schema::Command::$plain)|+ => $plain_class,)*)?
                _ => return None,
            })
        }

        /// `None` if the call lacks something that it must have.
        pub(super) fn describe($out: &mut Describer) -> Option<()> {
            vkreel_codec::match_call! { $out.call;
                $($($name)|+ ($args) => { $body; },)*
                _ => {},
            }
            Some(())
        }
    };
}

mod draws;
mod host;
mod passes;
mod rays;
mod state;
mod synchronization;
mod transfers;

use vkreel_codec::{Arena, Call};
use vkreel_schema::Command;

pub use self::rays::INDIRECT_TABLES_SIZE;
use crate::class::Class;
use crate::description::{Describer, Description};
use crate::forms::{newest, newest_form};
use crate::objects::Objects;
use crate::subpass::Subpass;

macro_rules! families {
    ($($family:ident)*) => {
        const RULES: &[fn(&mut Describer) -> Option<()>] = &[$($family::describe),*];

        /// The class, and an index in `RULES`.
        const fn rule_of(command: Command) -> Option<(Class, usize)> {
            let classes = [$($family::class(newest(command))),*];
            let mut family = 0;
            while family < classes.len() {
                if let Some(class) = classes[family] {
                    return Some((class, family));
                }
                family += 1;
            }
            match host::class_by_parameters(command) {
                Some(class) => Some((class, RULES.len() - 1)),
                None => None,
            }
        }
    };
}

families!(draws rays transfers passes synchronization state host);

/// By command.
const TABLE: &[Option<(Class, usize)>] = &{
    let mut table = [None; Command::all().len()];
    let mut index = 0;
    while index < table.len() {
        table[index] = rule_of(Command::all()[index]);
        index += 1;
    }
    table
};

/// What kind of command it is. All forms of a command have one class.
#[inline]
pub const fn class(command: Command) -> Class {
    match TABLE[command as usize] {
        Some((class, _)) => class,
        None => Class::Unknown,
    }
}

/// What a call reads, writes, discards and launches. `subpass` is the one that is open before it, if any is.
pub fn describe<'a>(
    call: Call<'a>,
    subpass: Option<&Subpass>,
    objects: &dyn Objects,
    arena: &'a Arena,
) -> Description<'a> {
    let mut out = Describer {
        call: newest_form(call, arena),
        arena,
        objects,
        subpass,
        description: Description::default(),
    };
    if TABLE[call.command() as usize]
        .and_then(|(_, family)| RULES[family](&mut out))
        .is_none()
    {
        out.add_unknown();
    }
    out.description
}
