// A table with a column `step` and one for each series, as a run's metrics.csv is.
#include "core/base/input_error.h"
#include "core/base/text_decoder.h"
#include "core/logs/log_format.h"
#include "core/tables/cell_number.h"
#include "core/tables/table.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace lrlab {
namespace metrics_table_format {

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

bool recognises(std::string_view bytes) { return !trim(bytes).empty(); }

void read(std::string_view bytes, Step until, RunResult& result) {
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
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (i != stepColumn && !result.has(names[i]) && (!names[i].empty() || !columns[i].empty())) {
            result.set(names[i], std::move(columns[i]));
        }
    }
}

} // namespace metrics_table_format

extern const LogFormat metricsTable{metrics_table_format::recognises, metrics_table_format::read};

} // namespace lrlab
