#include "core/logs/log_table.h"

#include "core/tables/csv.h"

#include <algorithm>
#include <ostream>

namespace lrlab {
namespace {

struct TableColumn {
    std::string name;
    Series points;
    /// Its next point.
    Step index = 0;

    Step nextStep() const {
        return index < points.size() ? points.stepAt(index) : std::numeric_limits<Step>::max();
    }
};

TableColumn columnFor(const LogContent& content, std::string name, const Strings& parts) {
    TableColumn column{std::move(name)};
    forEachSum(content, parts, 0, [&](Step place, double value) {
        column.points.dropFrom(place);
        column.points.add(place, value);
    });
    return column;
}

std::vector<TableColumn> tableColumns(const LogContent& content, const LogRoles& roles) {
    std::vector<TableColumn> columns;
    Strings shown;
    Strings taken{"step"};
    for (const auto& [meaning, name] :
         {std::pair(Meaning::Rate, "lr"), {Meaning::Loss, "loss"}, {Meaning::ValidationLoss, "val_loss"}}) {
        const Strings& parts = roles.of(meaning);
        columns.push_back(columnFor(content, name, parts));
        taken.emplace_back(name);
        if (parts.size() == 1) {
            shown.push_back(parts.front());
        }
    }
    for (const LoggedSeries& series : content.allSeries()) {
        if (std::ranges::count(shown, series.name) == 0 && !series.points.empty()) {
            columns.push_back(columnFor(
                content, cat(std::ranges::count(taken, series.name) > 0 ? "logged " : "", series.name),
                {series.name}));
        }
    }
    std::ranges::sort(columns.begin() + 3, columns.end(), {}, &TableColumn::name);
    return columns;
}

} // namespace

void writeLogTable(std::ostream& out, const LogContent& content, const LogRoles& roles) {
    std::vector<TableColumn> columns = tableColumns(content, roles);
    out << "step";
    for (const TableColumn& column : columns) {
        out << ',' << csvText(column.name);
    }
    out << '\n';
    const auto nextStep = [&] {
        return std::ranges::min_element(columns, {}, &TableColumn::nextStep)->nextStep();
    };
    for (Step step = nextStep(); step <= limits::scheduleSteps && out; step = nextStep()) {
        std::string row = cat(step);
        for (TableColumn& column : columns) {
            row += ',';
            if (column.nextStep() == step) {
                row += exact(column.points.values()[column.index++]);
            }
        }
        out << row << '\n';
    }
}

} // namespace lrlab
