//! The quick way from a file to the driver, for commands that take only plain values and counted arrays.
//!
//! Each such command has a short plan, made once from the tables. Anything odd in the bytes gives `None`, and the
//! general decoder then says what is wrong.

use std::sync::LazyLock;

use vkreel_codec::Cursor;
use vkreel_schema::{Command, EntryPoint, Length, Level, Member, Returns, Scalar, Shape, Type};
use vulkanalia::vk;

use crate::handles::Handles;

const MAX_WORDS: usize = 16;

#[derive(Clone, Copy)]
enum Step {
    Word {
        at: u8,
    },
    Long {
        at: u8,
    },
    Handle {
        at: u8,
        object_type: vk::ObjectType,
    },
    /// `count` is the place of a 32-bit count, or of a 64-bit one if `is_count_long`.
    Array {
        at: u8,
        count: u8,
        is_count_long: bool,
        size: u8,
        handles: Option<vk::ObjectType>,
    },
}

pub(crate) struct Plan {
    pub command: Command,
    steps: Box<[Step]>,
}

/// By entry point.
pub(crate) static PLANS: LazyLock<Vec<Option<Plan>>> = LazyLock::new(|| EntryPoint::all().map(Plan::new).collect());

/// Holds the arguments of one command.
#[derive(Default)]
pub(crate) struct ArgumentBuffer {
    args: [u64; MAX_WORDS],
    arrays: Vec<u64>,
}

impl Plan {
    fn new(entry: EntryPoint) -> Option<Self> {
        let command = entry.command();
        let info = entry.command().info();
        let is_fit = info.level == Level::Recorded
            && info.returns == Returns::Nothing
            && usize::from(info.params.size) <= MAX_WORDS * 8
            && command != Command::CmdExecuteCommands;
        let members = is_fit.then_some(info.params.members)?;
        let steps = members[1..]
            .iter()
            .map(|member| Self::step(member, members))
            .collect::<Option<_>>()?;
        Some(Self { command, steps })
    }

    fn step(member: &Member, members: &[Member]) -> Option<Step> {
        let at = member.offset as u8;
        let size = u8::try_from(member.ty.size()).ok()?;
        let handles = match member.ty {
            Type::Handle(object_type) => Some(vk::ObjectType::from_raw(object_type)),
            Type::Scalar(Scalar::Address) => return None,
            other if other.is_plain() && !other.has_handles() => None,
            _ => return None,
        };
        Some(match (member.shape, handles, size) {
            (Shape::Value, Some(object_type), _) => Step::Handle { at, object_type },
            (Shape::Value, None, 4) => Step::Word { at },
            (Shape::Value, None, 8) => Step::Long { at },
            (Shape::Pointer(Length::Count(index)), ..) => {
                let count = members
                    .get(usize::from(index))
                    .filter(|count| count.offset < member.offset)?;
                Step::Array {
                    at,
                    count: count.offset as u8,
                    is_count_long: count.ty.size() == 8,
                    size,
                    handles,
                }
            }
            _ => return None,
        })
    }

    /// The command's struct of arguments, which lasts until the buffer is used again.
    #[inline]
    pub fn decode(
        &self,
        bytes: &[u8],
        command_buffer: u64,
        handles: &Handles,
        buffer: &mut ArgumentBuffer,
    ) -> Option<*const u8> {
        let needed = bytes.len() / 8 + MAX_WORDS;
        if buffer.arrays.len() < needed {
            buffer.arrays.resize(needed, 0);
        }
        buffer.args[0] = command_buffer;
        let args = buffer.args.as_mut_ptr().cast::<u8>();
        let mut free = buffer.arrays.as_mut_ptr();
        let mut bytes = Cursor::new(bytes);
        let find = |id: u64, object_type| {
            if id == 0 {
                Some(0)
            } else {
                handles.find(id.into(), object_type)
            }
        };
        for step in &self.steps {
            // SAFETY: Each place is a member's, in a struct that fits the buffer. The arrays take no more words than
            // their bytes in the file, and one each for rounding up.
            unsafe {
                match *step {
                    Step::Word { at } => args.add(at.into()).cast::<u32>().write(bytes.u32().ok()?),
                    Step::Long { at } => args.add(at.into()).cast::<u64>().write_unaligned(bytes.u64().ok()?),
                    Step::Handle { at, object_type } => {
                        args.add(at.into())
                            .cast::<u64>()
                            .write(find(bytes.u64().ok()?, object_type)?);
                    }
                    Step::Array {
                        at,
                        count,
                        is_count_long,
                        size,
                        handles,
                    } => {
                        let place = args.add(at.into()).cast::<*const u64>();
                        let Some(stored) = (bytes.u32().ok()? as usize).checked_sub(1) else {
                            place.write(std::ptr::null());
                            continue;
                        };
                        let count = args.add(count.into());
                        let expected = if is_count_long {
                            *count.cast::<usize>()
                        } else {
                            *count.cast::<u32>() as usize
                        };
                        let data = bytes
                            .take(stored * usize::from(size))
                            .ok()
                            .filter(|_| stored == expected)?;
                        place.write(free);
                        if let Some(object_type) = handles {
                            for (index, id) in data.as_chunks().0.iter().enumerate() {
                                free.add(index).write(find(u64::from_le_bytes(*id), object_type)?);
                            }
                        } else {
                            free.cast::<u8>().copy_from_nonoverlapping(data.as_ptr(), data.len());
                        }
                        free = free.add(data.len().div_ceil(8));
                    }
                }
            }
        }
        bytes.is_empty().then_some(args.cast_const())
    }
}
