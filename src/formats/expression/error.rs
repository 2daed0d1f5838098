//! Why an expression cannot be parsed or evaluated.

use crate::defs::limits;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum EvalError {
    #[error("\"{0}\" is not a number")]
    TextIsNotNumber(String),
    #[error("arithmetic on nil")]
    ArithmeticOnNil,
    #[error("arithmetic on true or false")]
    ArithmeticOnBool,
    #[error("the text grows too long")]
    TextTooLong,
    #[error("only text and numbers can be joined")]
    BadConcatenation,
    #[error("only two numbers or two texts can be compared")]
    BadComparison,
    #[error("a lone `=`; comparison is `==`")]
    Assignment,
    #[error("`!=` is written `~=`")]
    CStyleNotEqual,
    #[error("a `)` is missing")]
    UnclosedParenthesis,
    #[error("it ends where a value should be")]
    UnexpectedEnd,
    #[error("a quote is never closed")]
    UnclosedQuote,
    #[error("unexpected `{0}`")]
    UnexpectedToken(String),
    #[error("it is nested more than {} deep", limits::NESTING)]
    TooDeep,
    #[error("`{0}` is not a number")]
    BadNumber(String),
    #[error("`{0}` means nothing here; a variable is written `${0}`")]
    UnknownName(String),
    #[error("`{0}` is not supported")]
    UnsupportedFunction(String),
    #[error("`{name}` does not take {count} values")]
    ArgumentCount { name: String, count: usize },
    #[error("there is no function `{name}`{hint}")]
    UnknownFunction { name: String, hint: String },
}
