//! Runs a program. Every value is a number, and a function sees only its own variables.

use std::collections::HashMap;
use std::io::Write;

use parsegen::{Error, Span};

use crate::grammar::{Expr, Statement, Step, syntax};

/// No call is made from inside more blocks than this, counting those of all the open calls.
const MAX_DEPTH: usize = 300;

type Variables<'a> = HashMap<&'a str, i64>;

struct Interpreter<'a> {
    text: &'a str,
    functions: HashMap<&'a str, (&'a [&'a str], &'a [Statement<'a>])>,
    depth: usize,
    out: &'a mut dyn Write,
}

pub fn run(text: &str, out: &mut dyn Write) -> Result<(), Error> {
    let program = syntax::program(text)?;
    let mut interpreter = Interpreter { text, functions: HashMap::new(), depth: 0, out };
    interpreter.block(&program, &mut Variables::new()).map(drop)
}

impl<'a> Interpreter<'a> {
    /// Gives the value of the `return` that ends the block, if one does.
    fn block(
        &mut self,
        block: &'a [Statement<'a>],
        variables: &mut Variables<'a>,
    ) -> Result<Option<i64>, Error> {
        self.depth += 1;
        let returned = block.iter().find_map(|statement| self.execute(statement, variables).transpose());
        self.depth -= 1;
        returned.transpose()
    }

    fn execute(
        &mut self,
        statement: &'a Statement<'a>,
        variables: &mut Variables<'a>,
    ) -> Result<Option<i64>, Error> {
        match statement {
            Statement::Assign(name, value) => _ = variables.insert(name, self.evaluate(value, variables)?),
            Statement::Print(values, span) => self.print(values, *span, variables)?,
            Statement::Return(value) => return self.evaluate(value, variables).map(Some),
            Statement::Pass => {}
            Statement::If(branches, otherwise) => {
                for (test, body) in branches {
                    if self.evaluate(test, variables)? != 0 {
                        return self.block(body, variables);
                    }
                }
                return self.block(otherwise, variables);
            }
            Statement::While(test, body) => {
                while self.evaluate(test, variables)? != 0 {
                    if let Some(value) = self.block(body, variables)? {
                        return Ok(Some(value));
                    }
                }
            }
            Statement::Define(name, parameters, body) => _ = self.functions.insert(name, (parameters, body)),
        }
        Ok(None)
    }

    fn print(&mut self, values: &[Expr<'_>], span: Span, variables: &Variables<'_>) -> Result<(), Error> {
        let words = values.iter().map(|value| Ok(self.evaluate(value, variables)?.to_string()));
        let line = words.collect::<Result<Vec<_>, Error>>()?.join(" ");
        writeln!(self.out, "{line}").map_err(|error| Error::at(self.text, span, error))
    }

    fn evaluate(&mut self, expr: &Expr<'_>, variables: &Variables<'_>) -> Result<i64, Error> {
        let mut stack = Vec::new();
        for &(ref step, span) in expr {
            let value = match *step {
                Step::Number(number) => Ok(number),
                Step::Variable(name) => variables.get(name).copied().ok_or("this has no value yet"),
                Step::Apply(operator) => {
                    let operands = stack.split_off(stack.len() - 2);
                    operator(operands[0], operands[1]).ok_or("overflow or division by zero")
                }
                Step::Call(name, count) => Ok(self.call(name, stack.split_off(stack.len() - count), span)?),
            };
            stack.push(value.map_err(|message| Error::at(self.text, span, message))?);
        }
        Ok(stack[0])
    }

    fn call(&mut self, name: &str, arguments: Vec<i64>, span: Span) -> Result<i64, Error> {
        let message = match self.functions.get(name) {
            None => "there is no such function",
            Some((parameters, _)) if parameters.len() != arguments.len() => "wrong number of arguments",
            Some(_) if self.depth >= MAX_DEPTH => "the calls nest too deeply",
            Some(&(parameters, body)) => {
                let mut variables = parameters.iter().copied().zip(arguments).collect();
                return Ok(self.block(body, &mut variables)?.unwrap_or(0));
            }
        };
        Err(Error::at(self.text, span, message))
    }
}
