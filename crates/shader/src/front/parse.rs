//! Handing tokens to `glsl-lang`'s parser.
//!
//! Words such as `flat` and `sample` are keywords in some versions and names in others. A shader has
//! passed a driver, so each is told by what follows it. Qualifiers that change nothing here are left
//! out. Every type is handed over as a type's name, for `types` to look up.

use std::cell::Cell;

use foldhash::HashSet;
use glsl_lang::ast::{FileId, NodeSpan, TextRange, TranslationUnit};
use glsl_lang::lexer::{HasLexerError, Token as Lexeme};
use glsl_lang::parse::{DefaultLexer, HasParser, LangParser, ParseContext};

use super::preprocess::preprocess;
use super::scan::{Token, integer};
use super::types::Type;

type Parser = <TranslationUnit as HasParser>::Parser;

struct Lexer<I>(I);

impl<I: Iterator> Iterator for Lexer<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }
}

impl<I> HasLexerError for Lexer<I> {
    type Error = <DefaultLexer<'static> as HasLexerError>::Error;
}

/// The tree of a shader, in which a span's offset is a line. An error comes with its line.
pub(super) fn parse(source: &str) -> Result<TranslationUnit, (u32, String)> {
    let tokens = preprocess(source)?;
    let last = Cell::new(None);
    let lexemes = lexemes(&tokens)?.into_iter().map(|(token, lexeme)| {
        last.set(Some(token));
        let place = NodeSpan::new(FileId::new(0), TextRange::empty(token.line.into())).start();
        Ok((place, lexeme, place))
    });
    let parser = <Parser as LangParser>::new();
    LangParser::parse(&parser, ParseContext::new(), &mut Lexer(lexemes))
        .map_err(|_| last.get().map_or((1, "it is empty".into()), unexpected))
}

fn unexpected(token: &Token) -> (u32, String) {
    (token.line, format!("a syntax error at {:?}", token.text))
}

fn lexemes(tokens: &[Token]) -> Result<Vec<(&Token, Lexeme)>, (u32, String)> {
    let (mut lexemes, mut structs) = (Vec::<(&Token, Lexeme)>::new(), HashSet::default());
    let (mut rest, mut braces) = (tokens, 0);
    while let Some(token) = rest.split_off_first() {
        let text = token.text.as_str();
        let ahead = |index: usize| rest.get(index).map_or("", |token| token.text.as_str());
        let qualifies = rest.first().is_some_and(Token::is_word);
        let previous = lexemes.last().map(|(_, lexeme)| lexeme);
        let lexeme = match text {
            "precision" | "invariant"
                if qualifies && (text == "precision" || matches!(ahead(1), ";" | ",")) =>
            {
                while rest.split_off_first().is_some_and(|token| token.text != ";") {}
                continue;
            }
            "lowp" | "mediump" | "highp" | "invariant" | "precise" | "centroid" | "sample"
                if qualifies =>
            {
                continue;
            }
            "flat" if qualifies => Lexeme::Flat,
            "smooth" if qualifies => Lexeme::Smooth,
            "noperspective" if qualifies => Lexeme::NoPerspective,
            "layout" if ahead(0) == "(" && !matches!(previous, Some(Lexeme::TypeName(_))) => {
                Lexeme::Layout
            }
            _ if token.is_number() => number(text).ok_or_else(|| unexpected(token))?,
            _ => match (fixed(text), previous) {
                (Some(lexeme), _) => lexeme,
                (None, _) if !token.is_word() => return Err(unexpected(token)),
                (None, Some(Lexeme::Struct)) => {
                    structs.insert(text);
                    Lexeme::Identifier(token.text.clone())
                }
                (None, Some(Lexeme::Dot | Lexeme::TypeName(_))) => {
                    Lexeme::Identifier(token.text.clone())
                }
                (None, _) => {
                    // A parameter needs no name, and parameters are outside all braces.
                    let is_parameter = braces == 0 && matches!(ahead(0), "," | ")");
                    let may_be_type = qualifies || is_parameter || matches!(ahead(0), "(" | "[");
                    if may_be_type && (structs.contains(text) || Type::named(text).is_some()) {
                        Lexeme::TypeName(token.text.clone())
                    } else {
                        Lexeme::Identifier(token.text.clone())
                    }
                }
            },
        };
        braces += i32::from(text == "{") - i32::from(text == "}");
        lexemes.push((token, lexeme));
    }
    Ok(lexemes)
}

fn number(text: &str) -> Option<Lexeme> {
    Some(match integer(text) {
        Some(value) if text.ends_with(['u', 'U']) => Lexeme::UIntConstant(value as u32),
        Some(value) => Lexeme::IntConstant(value as i32),
        None => Lexeme::FloatConstant(text.strip_suffix(['f', 'F']).unwrap_or(text).parse().ok()?),
    })
}

/// The operators, and the words that are keywords in every version.
fn fixed(text: &str) -> Option<Lexeme> {
    Some(match text {
        "(" => Lexeme::LeftParen,
        ")" => Lexeme::RightParen,
        "[" => Lexeme::LeftBracket,
        "]" => Lexeme::RightBracket,
        "{" => Lexeme::LeftBrace,
        "}" => Lexeme::RightBrace,
        "." => Lexeme::Dot,
        "," => Lexeme::Comma,
        ":" => Lexeme::Colon,
        ";" => Lexeme::Semicolon,
        "?" => Lexeme::Question,
        "++" => Lexeme::IncOp,
        "--" => Lexeme::DecOp,
        "+" => Lexeme::Plus,
        "-" => Lexeme::Dash,
        "!" => Lexeme::Bang,
        "~" => Lexeme::Tilde,
        "*" => Lexeme::Star,
        "/" => Lexeme::Slash,
        "%" => Lexeme::Percent,
        "<<" => Lexeme::LeftOp,
        ">>" => Lexeme::RightOp,
        "<" => Lexeme::LeftAngle,
        ">" => Lexeme::RightAngle,
        "<=" => Lexeme::LeOp,
        ">=" => Lexeme::GeOp,
        "==" => Lexeme::EqOp,
        "!=" => Lexeme::NeOp,
        "&" => Lexeme::Ampersand,
        "^" => Lexeme::Caret,
        "|" => Lexeme::VerticalBar,
        "&&" => Lexeme::AndOp,
        "^^" => Lexeme::XorOp,
        "||" => Lexeme::OrOp,
        "=" => Lexeme::Equal,
        "*=" => Lexeme::MulAssign,
        "/=" => Lexeme::DivAssign,
        "%=" => Lexeme::ModAssign,
        "+=" => Lexeme::AddAssign,
        "-=" => Lexeme::SubAssign,
        "<<=" => Lexeme::LeftAssign,
        ">>=" => Lexeme::RightAssign,
        "&=" => Lexeme::AndAssign,
        "^=" => Lexeme::XorAssign,
        "|=" => Lexeme::OrAssign,
        "attribute" => Lexeme::Attribute,
        "break" => Lexeme::Break,
        "case" => Lexeme::Case,
        "const" => Lexeme::Const,
        "continue" => Lexeme::Continue,
        "default" => Lexeme::Default,
        "discard" => Lexeme::Discard,
        "do" => Lexeme::Do,
        "else" => Lexeme::Else,
        "false" => Lexeme::BoolConstant(false),
        "for" => Lexeme::For,
        "if" => Lexeme::If,
        "in" => Lexeme::In,
        "inout" => Lexeme::InOut,
        "out" => Lexeme::Out,
        "return" => Lexeme::Return,
        "struct" => Lexeme::Struct,
        "switch" => Lexeme::Switch,
        "true" => Lexeme::BoolConstant(true),
        "uniform" => Lexeme::Uniform,
        "varying" => Lexeme::Varying,
        "void" => Lexeme::Void,
        "while" => Lexeme::While,
        _ => return None,
    })
}
