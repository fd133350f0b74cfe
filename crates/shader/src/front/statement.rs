//! Lowering statements.

use glsl_lang::ast::{
    self, CaseLabelData, ConditionData, ForInitStatementData, IterationStatementData,
    JumpStatementData, SelectionRestStatementData, StatementData,
};

use super::context::{Context, FLAG, Qualifiers};
use super::types::{Type, Value};
use crate::error::Result;
use crate::interface::Stage;
use crate::module::{Address, Operand, Space, Statement};
use crate::op::Op;

impl Context<'_> {
    pub(super) fn statements(&mut self, list: &[ast::Statement]) -> Result<()> {
        list.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &ast::Statement) -> Result<()> {
        self.reach(statement);
        self.deeper(|it| match &statement.content {
            StatementData::Declaration(declaration) => it.declaration(declaration),
            StatementData::Expression(expression) => it.effect(expression.0.as_ref()),
            StatementData::Compound(block) => it.scoped(|it| it.statements(&block.statement_list)),
            StatementData::Selection(selection) => it.selection(selection),
            StatementData::Switch(switch) => it.scoped(|it| it.switch(switch)),
            StatementData::Iteration(iteration) => it.scoped(|it| it.iteration(iteration)),
            StatementData::Jump(jump) => it.jump(jump),
            StatementData::CaseLabel(_) => Err("a case is outside a switch".into()),
        })
    }

    /// Evaluates an expression for what it does, and frees the variables that it took.
    fn effect(&mut self, expression: Option<&ast::Expr>) -> Result<()> {
        expression.map_or(Ok(()), |expression| self.scoped(|it| it.term(expression)).map(drop))
    }

    fn branch(&mut self, statement: Option<&ast::Statement>) -> Result<()> {
        statement.map_or(Ok(()), |statement| self.scoped(|it| it.statement(statement)))
    }

    fn selection(&mut self, selection: &ast::SelectionStatement) -> Result<()> {
        let condition = self.scoped(|it| it.condition(&selection.cond))?;
        let (accept, reject) = match &selection.rest.content {
            SelectionRestStatementData::Statement(accept) => (Some(&**accept), None),
            SelectionRestStatementData::Else(accept, reject) => (Some(&**accept), Some(&**reject)),
        };
        if let Some(holds) = condition.constant() {
            return self.branch(if holds != 0 { accept } else { reject });
        }
        let (accept, ()) = self.body(|it| it.branch(accept))?;
        let (reject, ()) = self.body(|it| it.branch(reject))?;
        self.code.push(Statement::If { condition, accept, reject });
        Ok(())
    }

    /// Each run of statements is taken if one of the labels before it matches.
    fn switch(&mut self, switch: &ast::SwitchStatement) -> Result<()> {
        let selector = *self.value(&switch.head)?.words.first().ok_or("a switch has no value")?;
        let is_label = |it: &ast::Statement| matches!(it.content, StatementData::CaseLabel(_));
        let mut matches = Vec::new();
        for statement in &switch.body {
            if let StatementData::CaseLabel(label) = &statement.content {
                matches.push(match &label.content {
                    CaseLabelData::Case(value) => {
                        let value = Operand::Constant(self.constant(value)?);
                        Some(self.code.binary(Op::EqualBits, selector, value))
                    }
                    CaseLabelData::Def => None,
                });
            }
        }
        let any = self.code.reduce(Op::Or, matches.iter().flatten().copied());
        let none = self.code.not(any);
        let mut matches = matches.into_iter().map(|it| it.unwrap_or(none));
        self.block(|it, label| {
            it.jumps.on_break = Some(label);
            let mut condition = Operand::ZERO;
            for run in switch.body.chunk_by(|a, b| is_label(a) == is_label(b)) {
                if is_label(&run[0]) {
                    let labels = matches.by_ref().take(run.len());
                    condition = it.code.reduce(Op::Or, labels.chain([condition]));
                    continue;
                }
                let (accept, ()) = it.body(|it| it.statements(run))?;
                it.code.push(Statement::If { condition, accept, reject: Vec::new() });
                // Nothing falls through a run that ends in a jump.
                if let Some(Statement::If { accept, .. }) = it.code.body.last()
                    && let Some(Statement::Exit { .. }) = accept.last()
                {
                    condition = Operand::ZERO;
                }
            }
            Ok(())
        })
    }

    fn iteration(&mut self, iteration: &ast::IterationStatement) -> Result<()> {
        let (before, body, step, after) = match &iteration.content {
            IterationStatementData::While(condition, body) => (Some(condition), body, None, None),
            IterationStatementData::DoWhile(body, condition) => (None, body, None, Some(condition)),
            IterationStatementData::For(start, rest, body) => {
                match &start.content {
                    ForInitStatementData::Expression(expression) => {
                        self.effect(expression.as_ref())?
                    }
                    ForInitStatementData::Declaration(declaration) => {
                        self.declaration(declaration)?
                    }
                }
                (rest.condition.as_ref(), body, rest.post_expr.as_deref(), None)
            }
        };
        self.block(|it, end| {
            it.jumps.on_break = Some(end);
            let exit_unless = |it: &mut Self, holds: Operand| {
                let fails = it.code.not(holds);
                it.code.exit_if(fails, end);
            };
            let (body, ()) = it.body(|it| {
                if it.stage == Stage::Fragment {
                    // A discarded fragment goes on, for its neighbours' derivatives, but not in loops.
                    let is_discarded = it.code.load(Space::Variable, Address::at(FLAG));
                    it.code.exit_if(is_discarded, end);
                }
                if let Some(condition) = before {
                    let holds = it.loop_condition(condition)?;
                    exit_unless(it, holds);
                }
                it.block(|it, next| {
                    it.jumps.on_continue = Some(next);
                    it.branch(Some(body))
                })?;
                it.effect(step)?;
                if let Some(condition) = after {
                    let holds = it.condition(condition)?;
                    exit_unless(it, holds);
                }
                Ok(())
            })?;
            it.code.push_loop(body);
            Ok(())
        })
    }

    fn loop_condition(&mut self, condition: &ast::Condition) -> Result<Operand> {
        match &condition.content {
            ConditionData::Expr(expression) => self.condition(expression),
            ConditionData::Assignment(_, name, initializer) => {
                let value = self.initializer(initializer)?;
                self.variable(
                    name.0.clone(),
                    Type::BOOL,
                    Qualifiers::default(),
                    Some(value.clone()),
                )?;
                Ok(value.words[0])
            }
        }
    }

    fn jump(&mut self, jump: &ast::JumpStatement) -> Result<()> {
        let label = match &jump.content {
            JumpStatementData::Break => self.jumps.on_break.ok_or("break is outside a loop")?,
            JumpStatementData::Continue => {
                self.jumps.on_continue.ok_or("continue is outside a loop")?
            }
            JumpStatementData::Return(value) => {
                let (label, result) =
                    self.jumps.on_return.clone().ok_or("return is outside a function")?;
                let value = value.as_ref().map_or(Ok(Value::VOID), |value| self.value(value))?;
                self.store(&result, value)?;
                label
            }
            JumpStatementData::Discard if self.stage == Stage::Fragment => {
                self.code.store(Address::at(FLAG), Operand::TRUE);
                return Ok(());
            }
            JumpStatementData::Discard => return Err("only a fragment shader can discard".into()),
        };
        self.code.push(Statement::Exit { label });
        Ok(())
    }
}
