//! Escaping users' text for GitHub's Markdown.

/// Text in which Markdown finds no markup, link or mention.
pub(super) fn escape(text: &str) -> String {
    let escaped = entities(text.trim_start()).replace("://", "&#58;//").replace("www.", "www&#46;");
    // A line that starts like a list or a heading would become one.
    let (digits, rest) = escaped.split_at(escaped.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    if rest.starts_with(['.', ')', '-', '+', '#', '=']) {
        return format!("{digits}\\{rest}");
    }
    escaped
}

/// Text with each character that means something in Markdown or HTML as an entity.
pub(super) fn entities(text: &str) -> String {
    let mut escaped = String::new();
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        // An underscore within a word is no markup, and most file names have one.
        let is_in_word = c == '_'
            && escaped.ends_with(char::is_alphanumeric)
            && rest.peek().is_some_and(|next| next.is_alphanumeric());
        if r"\`*_[]<>&|~$@".contains(c) && !is_in_word {
            escaped += &format!("&#{};", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
