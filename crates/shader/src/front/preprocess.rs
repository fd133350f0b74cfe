//! Directives and macros.
//!
//! `glsl-lang` has a preprocessor of its own. It does not expand `MAX(MAX(a, b), c)`, says that every
//! extension is present, and has no limit on what a macro may grow to.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use glsl_lang::ast::SmolStr;

use super::condition;
use super::scan::{self, Token};
use crate::error::{Result, check_limit};
use crate::limits::{MAX_NESTING, MAX_TOKENS};

/// The extensions whose macros are defined, in ES and in desktop GLSL. None needs to be enabled.
const ES_EXTENSIONS: [&str; 4] = [
    "GL_OES_standard_derivatives",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_frag_depth",
    "GL_EXT_draw_buffers",
];
const DESKTOP_EXTENSIONS: [&str; 9] = [
    "GL_ARB_draw_buffers",
    "GL_ARB_draw_instanced",
    "GL_ARB_explicit_attrib_location",
    "GL_ARB_fragment_coord_conventions",
    "GL_ARB_shader_bit_encoding",
    "GL_ARB_shader_texture_lod",
    "GL_ARB_texture_rectangle",
    "GL_ARB_uniform_buffer_object",
    "GL_EXT_texture_array",
];

/// The most tokens that expanding may handle. Nested calls handle their arguments once a level.
const MAX_WORK: usize = 16 * MAX_TOKENS;

struct Macro {
    parameters: Option<Vec<SmolStr>>,
    body: Vec<Token>,
}

/// One `#if`, up to its `#endif`.
struct Conditional {
    is_active: bool,
    /// Whether a branch has been taken, or none may be.
    is_decided: bool,
}

/// What is left to expand, as a stack.
enum Pending {
    Token(Token),
    EndOfMacro(SmolStr),
}

#[derive(Default)]
struct Preprocessor {
    macros: HashMap<SmolStr, Rc<Macro>>,
    conditionals: Vec<Conditional>,
    /// The macros that are being expanded.
    open: HashSet<SmolStr>,
    /// What `#line` adds to `__LINE__`.
    line_shift: i64,
    /// Whether `#line` gives the next line's number, not that of its own.
    is_modern: bool,
    work: usize,
    line: u32,
}

/// The tokens of a shader. An error comes with its line.
pub(super) fn preprocess(source: &str) -> std::result::Result<Vec<Token>, (u32, String)> {
    let mut preprocessor = Preprocessor::default();
    preprocessor.run(scan::lines(source)).map_err(|why| (preprocessor.line, why))
}

impl Preprocessor {
    fn run(&mut self, lines: Vec<Vec<Token>>) -> Result<Vec<Token>> {
        let version = lines.iter().find_map(|line| match &line[..] {
            [hash, word, rest @ ..] if hash.text == "#" && word.text == "version" => Some(rest),
            _ => None,
        });
        self.predefine(version.unwrap_or_default());
        let (mut output, mut text) = (Vec::new(), Vec::new());
        for line in lines {
            if line[0].text != "#" {
                if self.is_active() {
                    text.extend(line);
                }
                continue;
            }
            let Some(name) = line.get(1) else { continue };
            // A macro's arguments may run across a conditional, so text waits until it must not.
            if matches!(&*name.text, "define" | "undef" | "line") {
                output.extend(self.expand(std::mem::take(&mut text), 0)?);
            }
            self.line = name.line;
            self.directive(&name.text, &line[2..])?;
        }
        if !self.conditionals.is_empty() {
            return Err("an #if has no #endif".into());
        }
        output.extend(self.expand(text, 0)?);
        check_limit(output.len(), MAX_TOKENS, "tokens")?;
        Ok(output)
    }

    fn predefine(&mut self, version: &[Token]) {
        let number = version.first().and_then(|it| scan::integer(&it.text)).unwrap_or(110);
        let profile = version.get(1).map_or("", |it| &it.text);
        let is_es = number == 100 || profile == "es";
        self.is_modern = is_es || number >= 330;
        let mut names = Vec::new();
        if is_es {
            names.extend(["GL_ES", "GL_FRAGMENT_PRECISION_HIGH"].into_iter().chain(ES_EXTENSIONS));
        } else {
            names.extend(DESKTOP_EXTENSIONS);
            names.extend((number >= 130).then_some("GL_FRAGMENT_PRECISION_HIGH"));
            names.extend((number >= 150).then_some("GL_core_profile"));
            names.extend((profile == "compatibility").then_some("GL_compatibility_profile"));
        }
        let ones = names.into_iter().map(|name| (name, 1));
        for (name, value) in ones.chain([("__VERSION__", number), ("__FILE__", 0)]) {
            let body = vec![Token::new(&value.to_string(), 0)];
            self.macros.insert(name.into(), Rc::new(Macro { parameters: None, body }));
        }
    }

    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.is_active)
    }

    fn directive(&mut self, name: &str, rest: &[Token]) -> Result<()> {
        match name {
            "if" | "ifdef" | "ifndef" => {
                let is_decided = !self.is_active();
                self.branch(Conditional { is_active: false, is_decided }, name, rest)?;
            }
            "elif" | "else" | "endif" => {
                let open = self.conditionals.pop().ok_or_else(|| format!("#{name} has no #if"))?;
                if name != "endif" {
                    self.branch(open, name, rest)?;
                }
            }
            _ if !self.is_active() => {}
            "define" => self.define(rest)?,
            "undef" => _ = self.macros.remove(&macro_name(rest)?.text),
            "line" => {
                let number = self.expand(rest.to_vec(), 0)?.first().map(|it| it.text.clone());
                let number = number.and_then(|text| scan::integer(&text)).unwrap_or(0) as u32;
                self.line_shift =
                    i64::from(number) - i64::from(self.line + u32::from(self.is_modern));
            }
            "error" => {
                let words = Vec::from_iter(rest.iter().map(|token| token.text.as_str()));
                return Err(format!("#error {}", words.join(" ")));
            }
            "version" | "extension" | "pragma" => {}
            _ => return Err(format!("unknown directive #{name}")),
        }
        Ok(())
    }

    fn branch(&mut self, open: Conditional, name: &str, rest: &[Token]) -> Result<()> {
        let is_active = match name {
            _ if open.is_decided => false,
            "else" => true,
            "ifdef" => self.is_defined(macro_name(rest)?),
            "ifndef" => !self.is_defined(macro_name(rest)?),
            _ => condition::evaluate(&self.expand(rest.to_vec(), 0)?)? != 0,
        };
        self.conditionals.push(Conditional { is_active, is_decided: open.is_decided || is_active });
        Ok(())
    }

    fn is_defined(&self, name: &Token) -> bool {
        self.macros.contains_key(&name.text) || name.text == "__LINE__"
    }

    fn define(&mut self, tokens: &[Token]) -> Result<()> {
        let name = macro_name(tokens)?.text.clone();
        let (mut parameters, mut body) = (None, &tokens[1..]);
        if body.first().is_some_and(|first| first.text == "(" && !first.follows_space) {
            let end = body.iter().position(|token| token.text == ")");
            let end = end.ok_or("a macro's parameters have no end")?;
            let names = body[1..end].iter().filter(|token| token.is_word());
            parameters = Some(names.map(|token| token.text.clone()).collect());
            body = &body[end + 1..];
        }
        self.macros.insert(name, Rc::new(Macro { parameters, body: body.to_vec() }));
        Ok(())
    }

    fn expand(&mut self, tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>> {
        check_limit(depth, MAX_NESTING, "macros within each other")?;
        let mut pending = Vec::from_iter(tokens.into_iter().rev().map(Pending::Token));
        let mut output = Vec::new();
        while let Some(mut token) = self.next(&mut pending)? {
            self.line = token.line;
            if token.text == "defined" {
                token.text = if self.read_defined(&mut pending)? { "1" } else { "0" }.into();
            } else if token.text == "__LINE__" {
                token.text = (i64::from(token.line) + self.line_shift).to_string().into();
            }
            token.is_painted |= self.open.contains(&token.text);
            let Some(found) = self.macros.get(&token.text).filter(|_| !token.is_painted).cloned()
            else {
                output.push(token);
                continue;
            };
            let mut arguments = Vec::new();
            if found.parameters.is_some() {
                let next = self.next(&mut pending)?;
                if next.as_ref().is_none_or(|next| next.text != "(") {
                    pending.extend(next.map(Pending::Token));
                    output.push(token);
                    continue;
                }
                arguments = self.read_arguments(&mut pending)?;
            }
            let body = self.substitute(&found, &arguments, token.line, depth)?;
            self.open.insert(token.text.clone());
            pending.push(Pending::EndOfMacro(token.text));
            pending.extend(body.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Result<Option<Token>> {
        self.spend(1)?;
        while let Some(next) = pending.pop() {
            match next {
                Pending::Token(token) => return Ok(Some(token)),
                Pending::EndOfMacro(name) => _ = self.open.remove(&name),
            }
        }
        Ok(None)
    }

    fn spend(&mut self, tokens: usize) -> Result<()> {
        self.work += tokens;
        check_limit(self.work, MAX_WORK, "tokens in macros")
    }

    /// Reads what follows `defined`, and tells whether it is a macro.
    fn read_defined(&mut self, pending: &mut Vec<Pending>) -> Result<bool> {
        let mut name = self.next(pending)?;
        if name.as_ref().is_some_and(|name| name.text == "(") {
            name = self.next(pending)?;
            self.next(pending)?;
        }
        Ok(self.is_defined(macro_name(name.as_slice())?))
    }

    /// Reads a call's arguments, after its opening bracket.
    fn read_arguments(&mut self, pending: &mut Vec<Pending>) -> Result<Vec<Vec<Token>>> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let token = self.next(pending)?.ok_or("a macro's arguments have no end")?;
            match token.text.as_str() {
                "," | ")" if depth == 0 => {
                    arguments.push(std::mem::take(&mut argument));
                    if token.text == ")" {
                        return Ok(arguments);
                    }
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            argument.push(token);
        }
    }

    /// A macro's body, with its arguments in place and its tokens pasted.
    fn substitute(
        &mut self,
        found: &Macro,
        arguments: &[Vec<Token>],
        line: u32,
        depth: usize,
    ) -> Result<Vec<Token>> {
        let parameters = found.parameters.as_deref().unwrap_or_default();
        let is_paste = |index: usize| found.body.get(index).is_some_and(|it| it.text == "##");
        let (mut output, mut was_empty) = (Vec::<Token>::new(), false);
        for (index, token) in found.body.iter().enumerate().filter(|&(index, _)| !is_paste(index)) {
            let follows_paste = is_paste(index.wrapping_sub(1));
            let mut tokens = match parameters.iter().position(|name| *name == token.text) {
                None => vec![Token { line, ..token.clone() }],
                Some(at) => {
                    let argument =
                        arguments.get(at).ok_or("a macro has too few arguments")?.clone();
                    let is_pasted = follows_paste || is_paste(index + 1);
                    if is_pasted { argument } else { self.expand(argument, depth + 1)? }
                }
            };
            self.spend(1 + tokens.len() + parameters.len() / 16)?;
            let is_empty = tokens.is_empty();
            if let (true, Some(last)) =
                (follows_paste && !was_empty && !is_empty, output.last_mut())
            {
                let pasted = format!("{}{}", last.text, tokens.remove(0).text);
                self.spend(pasted.len())?;
                *last = Token::new(&pasted, line);
            }
            was_empty = is_empty && (was_empty || !follows_paste);
            output.append(&mut tokens);
        }
        Ok(output)
    }
}

fn macro_name(tokens: &[Token]) -> Result<&Token> {
    Ok(tokens.first().filter(|first| first.is_word()).ok_or("a macro's name is missing")?)
}
