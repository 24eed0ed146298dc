#include "core/store/metrics_file.h"

#include "core/base/input_error.h"
#include "core/base/text_decoder.h"
#include "core/tables/cell_number.h"
#include "core/tables/table.h"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <set>
#include <span>

namespace lrlab {
namespace {

struct Column {
    std::string name;
    std::function<std::optional<double>(Step)> at;
};

/// In the order that docs/command-line.md gives.
std::vector<Column> columnsOf(const RunResult& result, const RunResult& earlier) {
    std::vector<Column> columns;
    std::set<std::string, std::less<>> listed;
    const auto add = [&](std::string_view name) {
        if (listed.emplace(name).second) {
            columns.push_back(
                {std::string(name), [&series = result.series(name)](Step step) { return series.at(step); }});
        }
    };
    add(metric::loss);
    for (const auto& [name, series] : result.allSeries()) {
        if (!metric::isReserved(name) && std::ranges::count(metric::ofRegression, name) == 0 &&
            !(result.hasEma() && name.ends_with(metric::averagedSuffix))) {
            add(name);
        }
    }
    const std::span<const GroupPlan> groups =
        result.plan ? result.plan->groups : std::span<const GroupPlan>();
    for (const Channel channel : {Channel::Lr, Channel::Momentum}) {
        for (std::size_t i = 0; i < groups.size(); ++i) {
            if (const std::string name = metric::ofGroup(channelName(channel), groups[i].name);
                result.has(name)) {
                add(name);
            } else if (listed.insert(name).second) {
                columns.push_back({name, [&result, i, channel](Step step) {
                                       return result.plan->value(i, channel, step);
                                   }});
            }
        }
    }
    add(metric::validationLoss);
    add(metric::accuracy);
    for (const std::string_view kind : {metric::gradientNorm, metric::updateRatio}) {
        for (const GroupPlan& group : groups) {
            if (const std::string name = metric::ofGroup(kind, group.name); result.has(name)) {
                add(name);
            }
        }
    }
    for (const std::string_view name : metric::ofRegression) {
        if (result.has(name) || earlier.has(name)) {
            add(name);
        }
    }
    for (const RunResult* source : {&result, &earlier}) {
        for (const auto& [name, series] : source->allSeries()) {
            add(name);
        }
    }
    return columns;
}

/// As lrlab spells it, whatever a spreadsheet made of its case. A group's name, after the slash, stays as it
/// is.
std::string seriesName(std::string_view cell) {
    std::string name(unguardedText(cell));
    for (char& letter : std::span(name).first(std::min(name.find('/'), name.size()))) {
        letter = letter == ' '
                     ? '_'
                     : (letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter);
    }
    return name;
}

Step stepIn(const Table& table, const CsvRow& row, std::size_t column, Step earliest) {
    const double step = table.count(row, column).value_or(-1);
    if (step < static_cast<double>(earliest) || step > limits::scheduleSteps || step != std::floor(step)) {
        throw InputError(cat("line ", row.line),
                         cat("expected a step from ", earliest, " to ", grouped(limits::scheduleSteps),
                             ", got ", quote(row.cells[column])));
    }
    return static_cast<Step>(step);
}

RunResult parseRows(std::string_view bytes, Step steps, bool mayDiverge) {
    RunResult rows = steps > 0 ? parseMetrics(bytes, steps) : RunResult();
    const Series& loss = rows.series(metric::loss);
    for (Step step = 0; step < loss.size(); ++step) {
        if (loss.stepAt(step) != step) {
            throw InputError(cat("the row of step ", step), "missing, or without a loss");
        }
        if (const double value = loss.values()[step];
            !std::isfinite(value) && (!mayDiverge || step + 1 < steps)) {
            throw InputError(cat("the row of step ", step), cat("expected a number for ", quote(metric::loss),
                                                                ", got ", quote(exact(value))));
        }
    }
    if (loss.size() < steps) {
        throw InputError("", cat("it has ", counted(loss.size(), "row"),
                                 mayDiverge ? ", and the run took " : ", and the checkpoint is after ",
                                 counted(steps, "step")));
    }
    return rows;
}

} // namespace

RunResult parseMetrics(std::string_view bytes, Step until) {
    if (trim(bytes).empty()) {
        throw InputError("", "the file is empty");
    }
    // A crash can leave zeros at the end, after the rows that a checkpoint needs.
    const bool mayEndInZeros = until != never && wideEncodingOf(bytes).empty();
    const std::string text = decodeText(mayEndInZeros ? bytes.substr(0, bytes.find('\0')) : bytes);
    const Table table(text);
    Strings names;
    std::ranges::transform(table.names(), std::back_inserter(names), seriesName);
    const auto stepColumn = static_cast<std::size_t>(std::ranges::find(names, "step") - names.begin());
    if (stepColumn == names.size() || std::ranges::count(names, metric::loss) == 0) {
        throw InputError("", "expected a header with step and loss, got " + quote(join(table.names(), ",")));
    }
    std::vector<Series> columns(names.size());
    Step next = 0;
    table.readRows([&](const CsvRow& row) {
        const Step step = stepIn(table, row, stepColumn, next);
        for (std::size_t i = 0; i < columns.size() && step < until; ++i) {
            if (i != stepColumn && !unpadded(row.cells[i]).empty()) {
                columns[i].add(step, table.number(row, i).value_or(std::nan("")));
            }
        }
        next = step + 1;
        return next < until;
    });
    RunResult result;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (i != stepColumn && !result.has(names[i]) && (!names[i].empty() || !columns[i].empty())) {
            result.set(names[i], std::move(columns[i]));
        }
    }
    const bool diverged = !std::isfinite(result.series(metric::loss).last().value_or(0));
    result.status = diverged ? RunStatus::Diverged : RunStatus::Finished;
    return result;
}

RunResult parseCheckpointedRows(std::string_view bytes, Step steps) { return parseRows(bytes, steps, false); }

RunResult parseEndedRows(std::string_view bytes, Step steps) { return parseRows(bytes, steps, true); }

void writeMetrics(std::ostream& out, const RunResult& result, const RunResult& earlier) {
    const std::vector<Column> columns = columnsOf(result, earlier);
    std::vector<const Series*> inherited;
    out << "step";
    for (const Column& column : columns) {
        out << ',' << csvText(column.name);
        inherited.push_back(&earlier.series(column.name));
    }
    out << '\n';
    for (Step step = 0; step < result.steps(); ++step) {
        out << cat(step);
        for (std::size_t i = 0; i < columns.size(); ++i) {
            std::optional<double> value =
                step < earlier.steps() ? inherited[i]->at(step) : columns[i].at(step);
            // The validation that a stop cut short was made by the run that went on.
            if (!value && step + 1 == earlier.steps() && columns[i].name.starts_with("val_")) {
                value = columns[i].at(step);
            }
            out << ',' << (value ? exact(*value) : "");
        }
        out << '\n';
    }
}

} // namespace lrlab
