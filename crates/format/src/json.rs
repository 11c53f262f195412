//! Encoded calls as JSON, with Vulkan's own names for members and values.
//!
//! Handles are ids, with `null` for a null handle. Enums are names and flags are lists of names. Addresses are hex
//! strings, `void` data is base64, and a chain is a list under `pNext`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use vkreel_codec::ids::{Id, ObjectId};
use vkreel_codec::{Arena, CodecError, Cursor, Ref, decode_call, encode_ref};
use vkreel_schema::{Command, Described, EnumInfo, Level, Member, Returns, Scalar, Shape, Struct, Type, enum_name};

/// The arguments of a call, or those of a recorded command after its command buffer.
pub fn args(command: Command, bytes: &[u8]) -> Result<Map<String, Value>, CodecError> {
    // Decoding bounds the depth and the counts.
    decode_call(command.into(), bytes, &Arena::new())?;
    let info = command.info();
    members(
        &info.params.members[usize::from(info.level == Level::Recorded)..],
        &mut Cursor::new(bytes),
    )
}

/// One decoded struct.
pub fn structure<T: Described>(value: Ref<'_, T>) -> Result<Value, CodecError> {
    element(Type::Nested(T::INDEX), &mut Cursor::new(&encode_ref(value)))
}

/// A call's return value; `None` if the command has none.
pub fn returned(command: Command, bits: u64) -> Option<Value> {
    match command.info().returns {
        Returns::Nothing => None,
        Returns::Result => Some(enum_name("VkResult", bits as i32).into()),
        Returns::Address => Some(address(bits)),
        Returns::Number => Some(bits.into()),
    }
}

/// JSON has no NaN or infinity, so those are strings.
pub fn float(value: f64) -> Value {
    match value {
        _ if value.is_nan() => "NaN".into(),
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ => value.into(),
    }
}

/// As [`float`], with the fewest digits that give the same 32 bits back.
pub fn float32(value: f32) -> Value {
    float(value.to_string().parse().unwrap_or(value.into()))
}

/// A string in hexadecimal, such as `"0x1f00"`.
pub fn address(value: u64) -> Value {
    format!("{value:#x}").into()
}

fn members(members: &[Member], bytes: &mut Cursor) -> Result<Map<String, Value>, CodecError> {
    let mut object = Map::new();
    for member in members {
        let pointer = |bytes: &mut Cursor, is_single: bool| match bytes.count()? {
            None => Ok(Value::Null),
            Some(1) if is_single => element(member.ty, bytes),
            Some(count) => array(member, count, bytes),
        };
        let value = match member.shape {
            _ if matches!(member.ty, Type::SType | Type::HostPointer) => continue,
            Shape::Value | Shape::Selected(_) => element(member.ty, bytes)?,
            Shape::Array(capacity, _) => array(member, capacity.into(), bytes)?,
            Shape::Pointer(length) => pointer(bytes, length == vkreel_schema::Length::One)?,
            Shape::Pointers(_) => {
                let count = bytes.count()?.unwrap_or(0);
                (0..count).map(|_| pointer(bytes, false)).collect::<Result<_, _>>()?
            }
        };
        if member.ty != Type::Next || value != json!([]) {
            object.insert(member.name.to_owned(), value);
        }
    }
    Ok(object)
}

fn array(member: &Member, count: usize, bytes: &mut Cursor) -> Result<Value, CodecError> {
    Ok(match member.ty {
        Type::Scalar(Scalar::Char) => text(bytes.take(count)?),
        ty if ty == Type::Scalar(Scalar::Byte) || member.name == "pCode" => {
            BASE64_STANDARD.encode(bytes.take(count * ty.size())?).into()
        }
        ty => (0..count).map(|_| element(ty, bytes)).collect::<Result<_, _>>()?,
    })
}

fn text(bytes: &[u8]) -> Value {
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into()
}

fn flags(index: u16, bits: u64) -> Value {
    EnumInfo::at(index)
        .bit_names(bits)
        .map(|name| name.map_or_else(Value::from, Value::from))
        .collect()
}

fn element(ty: Type, bytes: &mut Cursor) -> Result<Value, CodecError> {
    Ok(match ty {
        Type::Scalar(scalar) => match scalar {
            Scalar::Byte | Scalar::Char | Scalar::U8 => bytes.u8()?.into(),
            Scalar::U16 => bytes.u16()?.into(),
            Scalar::U32 => bytes.u32()?.into(),
            Scalar::U64 => bytes.u64()?.into(),
            Scalar::I32 => bytes.i32()?.into(),
            Scalar::I64 => (bytes.u64()? as i64).into(),
            Scalar::F32 => float32(f32::from_bits(bytes.u32()?)),
            Scalar::F64 => float(f64::from_bits(bytes.u64()?)),
            Scalar::Bool => (bytes.u32()? != 0).into(),
            Scalar::Address => address(bytes.u64()?),
        },
        Type::Enum(index) => {
            let value = bytes.i32()?;
            EnumInfo::at(index)
                .name_of(value.into())
                .map_or(value.into(), Value::from)
        }
        Type::Flags(index) => flags(index, bytes.u32()?.into()),
        Type::Flags64(index) => flags(index, bytes.u64()?),
        Type::Handle(_) | Type::AnyHandle(_) => match ObjectId::new(bytes.u64()?) {
            Id::NULL => Value::Null,
            Id::UNKNOWN => "unknown".into(),
            id => id.raw().into(),
        },
        Type::Nested(index) => nested(Struct::at(index), bytes)?.into(),
        Type::Text => bytes
            .count()?
            .map(|length| bytes.take(length))
            .transpose()?
            .map_or(Value::Null, text),
        Type::Next => {
            let mut links = Vec::new();
            while let Some((index, body)) = bytes.chained()? {
                let info = Struct::at(index);
                let mut link = Map::from_iter([(
                    "sType".to_owned(),
                    enum_name("VkStructureType", info.s_type.unwrap_or(0)).into(),
                )]);
                link.extend(members(&info.members[2..], &mut Cursor::new(body))?);
                links.push(Value::from(link));
            }
            links.into()
        }
        Type::SType | Type::HostPointer => Value::Null,
    })
}

fn nested(info: &Struct, bytes: &mut Cursor) -> Result<Map<String, Value>, CodecError> {
    if !info.is_union {
        return members(info.members, bytes);
    }
    if !info.is_plain {
        let live = usize::from(bytes.u8()?);
        return members(
            info.members.get(live.saturating_sub(1)..live).unwrap_or_default(),
            bytes,
        );
    }
    // Nothing says which member is meant, so each reads the same bytes.
    let shared = bytes.take(info.size.into())?;
    let mut object = Map::new();
    for member in info
        .members
        .iter()
        .filter(|member| !matches!(member.shape, Shape::Pointer(_)))
    {
        object.extend(members(std::slice::from_ref(member), &mut Cursor::new(shared))?);
    }
    Ok(object)
}
