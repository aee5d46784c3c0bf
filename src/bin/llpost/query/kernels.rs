//! `llpost kernels`

use llpost::{HostVariable, Kernel, KernelParameter};
use serde_json::{Value, json};

use super::names::printable;
use super::table::{line, number, table};
use super::{Question, Scope, Subject};
use crate::console::Failure;
use crate::progress::Progress;

pub fn run(question: &Question, progress: &Progress) -> Result<(), Failure> {
    let subject = question.subject(Scope::Live, progress)?;
    let found = subject.module.kernels(&subject.options)?;
    let as_json = || {
        json!({
            "kernels": found.kernels.iter().map(|kernel| kernel_json(&subject, kernel)).collect::<Value>(),
            "variables": found.variables.iter().map(|variable| variable_json(&subject, variable)).collect::<Value>(),
        })
    };
    let as_text = || {
        let mut parts: Vec<String> = found
            .kernels
            .iter()
            .map(|kernel| kernel_text(&subject, kernel))
            .collect();
        if parts.is_empty() {
            parts.push("there is no kernel\n".to_owned());
        }
        if !found.variables.is_empty() {
            parts.push(variables_text(&subject, &found.variables));
        }
        parts.join("\n")
    };
    question.answer(as_json, as_text)
}

/// A name that is not UTF-8 is not found by its lossy form, and is then shown as that.
fn show(subject: &Subject, name: &str) -> String {
    subject
        .module
        .symbol(name)
        .map_or_else(|| printable(name), |symbol| subject.names.show(symbol))
}

fn named_json(subject: &Subject, name: &str, rest: Value) -> Value {
    match subject.module.symbol(name) {
        Some(symbol) => subject.names.json(symbol, rest),
        None => crate::json::joined(json!({ "name": name, "demangled": null }), rest),
    }
}

fn kernel_json(subject: &Subject, kernel: &Kernel) -> Value {
    let parameter = |parameter: &KernelParameter| {
        json!({
            "name": parameter.name,
            "type": parameter.ty,
            "size": parameter.size,
            "alignment": parameter.alignment,
            "offset": parameter.offset,
            "address_space": parameter.address_space,
        })
    };
    let facts = json!({
        "parameters": kernel.parameters.iter().map(parameter).collect::<Value>(),
        "parameter_bytes": kernel.parameter_bytes,
        "max_threads": kernel.bounds.max_threads,
        "required_size": kernel.bounds.required_size,
        "min_occupancy": kernel.bounds.min_occupancy,
        "work_group_bytes": kernel.work_group_bytes,
        "dynamic_work_group_memory": kernel.has_dynamic_work_group_memory,
    });
    named_json(subject, &kernel.name, facts)
}

fn variable_json(subject: &Subject, variable: &HostVariable) -> Value {
    let facts = json!({
        "size": variable.size,
        "alignment": variable.alignment,
        "address_space": variable.address_space,
        "constant": variable.is_constant,
    });
    named_json(subject, &variable.name, facts)
}

fn kernel_text(subject: &Subject, kernel: &Kernel) -> String {
    let mut facts = vec![format!("{} bytes of parameters", number(kernel.parameter_bytes))];
    if let Some([x, y, z]) = kernel.bounds.required_size {
        facts.push(format!("work-groups of {x} x {y} x {z}"));
    }
    if let Some(most) = kernel.bounds.max_threads {
        facts.push(format!("at most {} threads", number(most)));
    }
    if let Some(least) = kernel.bounds.min_occupancy {
        facts.push(format!("an occupancy of at least {least}"));
    }
    if kernel.work_group_bytes > 0 {
        facts.push(format!(
            "{} bytes of work-group memory",
            number(kernel.work_group_bytes)
        ));
    }
    if kernel.has_dynamic_work_group_memory {
        facts.push("work-group memory that the launch sizes".to_owned());
    }
    let row = |parameter: &KernelParameter| {
        let name = if parameter.name.is_empty() {
            String::new()
        } else {
            format!(" %{}", parameter.name)
        };
        [
            number(parameter.offset),
            number(parameter.size),
            number(parameter.alignment),
            printable(&format!("{}{name}", parameter.ty)),
        ]
    };
    let rows: Vec<_> = kernel.parameters.iter().map(row).collect();
    let parameters = if rows.is_empty() {
        String::new()
    } else {
        table(["offset", "size", "alignment", "parameter"], &rows)
    };
    format!(
        "{}{}\n{parameters}",
        line("kernel ", &show(subject, &kernel.name)),
        facts.join(", ")
    )
}

fn variables_text(subject: &Subject, variables: &[HostVariable]) -> String {
    let row = |variable: &HostVariable| {
        let access = if variable.is_constant { "constant" } else { "writable" };
        [
            number(variable.size),
            number(variable.alignment),
            variable.address_space.to_string(),
            access.to_owned(),
            show(subject, &variable.name),
        ]
    };
    table(
        ["size", "alignment", "space", "access", "host variable"],
        &variables.iter().map(row).collect::<Vec<_>>(),
    )
}
