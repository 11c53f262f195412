use crate::ControlError;

/// Splits a command line into arguments as a shell does, with quotes and backslashes, but expands nothing.
pub fn split_command_line(line: &str) -> Result<Vec<String>, ControlError> {
    let mut arguments = Vec::new();
    let mut current = None::<String>;
    let mut quote = None;
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        let is_escapable = |next: &char| quote.is_none() || (quote == Some('"') && matches!(next, '"' | '\\'));
        match character {
            '\\' => current
                .get_or_insert_default()
                .push(characters.next_if(is_escapable).unwrap_or('\\')),
            '"' | '\'' if quote.is_none() => (quote, current) = (Some(character), current.or(Some(String::new()))),
            _ if quote == Some(character) => quote = None,
            _ if quote.is_none() && character.is_ascii_whitespace() => arguments.extend(current.take()),
            _ => current.get_or_insert_default().push(character),
        }
    }
    arguments.extend(current);
    quote.map_or(Ok(arguments), |quote| {
        Err(ControlError::Invalid(format!(
            "the command line has a {quote} that is not closed"
        )))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_backslashes_join_words() {
        let arguments = split_command_line(" a\t\"b \\\"c\\d\"e '' 'f\\' g\\ h #i $j\r\n").unwrap();
        assert_eq!(arguments, ["a", "b \"c\\de", "", "f\\", "g h", "#i", "$j"]);
        assert!(split_command_line("").unwrap().is_empty() && split_command_line("a 'b").is_err());
    }
}
