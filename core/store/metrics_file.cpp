#include "core/store/metrics_file.h"

#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/base/input_error.h"

#include <cmath>
#include <ostream>
#include <span>

namespace lrlab {
namespace {

struct Column {
    std::string name;
    std::function<std::optional<double>(Step)> at;
};

/// A column from records, sorted by their `step`, that only some steps have.
template <class Sample>
Column sparseColumn(std::string name, const std::vector<Sample>& samples, double Sample::* value) {
    return {std::move(name), [&samples, value](Step step) -> std::optional<double> {
                const auto found = std::ranges::lower_bound(samples, step, {}, &Sample::step);
                return found != samples.end() && found->step == step ? std::optional((*found).*value)
                                                                     : std::nullopt;
            }};
}

Column denseColumn(std::string name, const Numbers& values) {
    return {std::move(name), [&values](Step step) {
                return step < std::ssize(values) ? std::optional(values[static_cast<std::size_t>(step)])
                                                 : std::nullopt;
            }};
}

Column emptyWhereNan(Column column) {
    return {std::move(column.name), [at = std::move(column.at)](Step step) {
                const std::optional<double> value = at(step);
                return value && !std::isnan(*value) ? value : std::nullopt;
            }};
}

std::vector<Column> columnsOf(const Plan& plan, const RunRecord& record) {
    std::vector<Column> columns{denseColumn("loss", record.loss)};
    for (const auto& [name, values] : record.extras) {
        columns.push_back(denseColumn(name, values));
    }
    for (const Channel channel : {Channel::Lr, Channel::Momentum}) {
        for (std::size_t i = 0; i < plan.groups.size(); ++i) {
            columns.push_back({cat(channelName(channel), "/", plan.groups[i].name),
                               [&plan, i, channel](Step step) { return plan.value(i, channel, step); }});
        }
    }
    columns.push_back(sparseColumn("val_loss", record.validations, &event::Validation::loss));
    columns.push_back(sparseColumn("val_accuracy", record.validations, &event::Validation::accuracy));
    for (std::size_t i = 0; i < record.groupSamples.size(); ++i) {
        columns.push_back(sparseColumn("grad_norm/" + plan.groups[i].name, record.groupSamples[i],
                                       &GroupSample::gradientNorm));
    }
    for (std::size_t i = 0; i < record.groupSamples.size(); ++i) {
        // A ratio to weights that are all 0 has no value.
        columns.push_back(emptyWhereNan(sparseColumn("update_ratio/" + plan.groups[i].name,
                                                     record.groupSamples[i], &GroupSample::updateRatio)));
    }
    return columns;
}

/// NaN for an empty cell, as for one that holds NaN.
std::optional<double> cellValue(std::string_view cell) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    cell = trim(cell);
    for (const double special : {std::nan(""), infinity, -infinity}) {
        if (cell.empty() || cell == exact(special)) {
            return special;
        }
    }
    // No number here has thousands, so a comma is a decimal one.
    return parseNumber(replaceAll(std::string(cell), ",", "."));
}

/// As lrlab spells it, whatever a spreadsheet made of its case. A group's name, after the slash, stays as it
/// is.
std::string columnName(std::string_view cell) {
    std::string name(cell);
    for (char& letter : std::span(name).first(std::min(name.find('/'), name.size()))) {
        letter = letter == ' '
                     ? '_'
                     : (letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter);
    }
    return name;
}

void addRow(InheritedRows& rows, const Strings& cells, bool mayDiverge) {
    const std::string place = cat("the row of step ", rows.count);
    if (cells.size() != rows.columns.size()) {
        throw InputError(place, cat("expected ", rows.columns.size(), " cells, got ", cells.size()));
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
        auto& [name, values] = rows.columns[i];
        const std::optional<double> value = cellValue(cells[i]);
        if (name == "step" && value != static_cast<double>(rows.count)) {
            throw InputError(place, cat("missing; the row in its place is of step ", quote(cells[i])));
        }
        if (!value || (name == "loss" && !std::isfinite(*value) && !mayDiverge)) {
            throw InputError(place, cat("expected a number for ", quote(name), ", got ", quote(cells[i])));
        }
        values.push_back(*value);
    }
    ++rows.count;
}

InheritedRows parseRows(std::string bytes, Step steps, bool mayDiverge) {
    const std::string text = decodeText(std::move(bytes));
    InheritedRows rows;
    readCsv(text, csvSeparator(text), [&](const Strings& cells) {
        if (!rows.columns.empty()) {
            addRow(rows, cells, mayDiverge && rows.count + 1 == steps);
            return rows.count < steps;
        }
        // A group's name may end in a space, so spaces are padding only if other names have them too.
        const bool padded = std::ranges::any_of(cells, [](const std::string& cell) {
            return cell.find('/') == std::string::npos && trim(cell) != cell;
        });
        for (const std::string& cell : cells) {
            rows.columns.push_back({columnName(padded ? trim(cell) : cell), {}});
        }
        if (!rows.find("step") || !rows.find("loss")) {
            throw InputError("", "expected a header with step and loss, got " + quote(join(cells, ",")));
        }
        return steps > 0;
    });
    if (rows.columns.empty()) {
        throw InputError("", "the file is empty");
    }
    if (rows.count < steps) {
        throw InputError("", cat("it has ", counted(rows.count, "row"),
                                 mayDiverge ? ", and the run took " : ", and the checkpoint is after ",
                                 counted(steps, "step")));
    }
    std::erase_if(rows.columns, [](const MetricsColumn& column) {
        return column.name == "step" ||
               (column.name.empty() &&
                std::ranges::all_of(column.values, [](double value) { return std::isnan(value); }));
    });
    return rows;
}

} // namespace

const MetricsColumn* InheritedRows::find(const std::string& name) const {
    const auto found = std::ranges::find(columns, name, &MetricsColumn::name);
    return found == columns.end() ? nullptr : &*found;
}

InheritedRows parseMetrics(std::string bytes, Step steps) {
    return parseRows(std::move(bytes), steps, false);
}

RunRecord parseRecord(std::string bytes, const Plan& plan, Step steps) {
    const InheritedRows rows = parseRows(std::move(bytes), steps, true);
    // Hands over the steps at which either column has a value.
    const auto forEachPair = [&](const std::string& first, const std::string& second, const auto& take) {
        const MetricsColumn* one = rows.find(first);
        const MetricsColumn* other = rows.find(second);
        for (Step step = 0; one && other && step < steps; ++step) {
            if (!std::isnan(one->values[step]) || !std::isnan(other->values[step])) {
                take(step, one->values[step], other->values[step]);
            }
        }
    };
    RunRecord record;
    for (const auto& [name, values] : rows.columns) {
        if (name.find('/') == std::string::npos && !name.starts_with("val_")) {
            (name == "loss" ? record.loss : record.extras[name]) = values;
        }
    }
    forEachPair("val_loss", "val_accuracy", [&](Step step, double loss, double accuracy) {
        record.validations.push_back({0, step, loss, accuracy});
    });
    for (std::size_t group = 0; group < plan.groups.size(); ++group) {
        auto& samples = record.groupSamples.emplace_back();
        forEachPair(
            "grad_norm/" + plan.groups[group].name, "update_ratio/" + plan.groups[group].name,
            [&](Step step, double norm, double ratio) { samples.push_back({step, group, norm, ratio}); });
    }
    return record;
}

void writeMetrics(std::ostream& out, const Plan& plan, const RunRecord& record,
                  const InheritedRows& inherited) {
    std::vector<Column> columns = columnsOf(plan, record);
    for (const MetricsColumn& old : inherited.columns) {
        if (std::ranges::count(columns, old.name, &Column::name) == 0) {
            columns.push_back({old.name, [](Step) { return std::nullopt; }});
        }
    }
    out << "step";
    std::vector<Column> earlier;
    const Numbers none;
    for (const Column& column : columns) {
        out << ',' << csvText(column.name);
        const MetricsColumn* old = inherited.find(column.name);
        earlier.push_back(emptyWhereNan(denseColumn(column.name, old ? old->values : none)));
    }
    out << '\n';
    for (Step step = 0; step < record.steps(); ++step) {
        out << cat(step);
        for (const Column& column : step < inherited.count ? earlier : columns) {
            const std::optional<double> value = column.at(step);
            out << ',' << (value ? exact(*value) : "");
        }
        out << '\n';
    }
}

} // namespace lrlab
