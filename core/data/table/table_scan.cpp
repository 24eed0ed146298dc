#include "core/base/input_error.h"
#include "core/data/edition.h"
#include "core/data/own_data.h"
#include "core/data/table/table_data.h"
#include "core/data/table/table_notices.h"
#include "core/data/table/table_reading.h"
#include "core/data/table/table_split.h"
#include "core/tables/spelling.h"

#include <algorithm>
#include <utility>

namespace lrlab {
namespace {

class TableScan {
public:
    TableScan(const Spec& data, const Watch& watch) : data_(data), file_(data, watch), tally_(data, file_) {}

    Inspection run() && {
        if (tally_.rows == 0) {
            throw InputError("", tally_.unlabelled.rows > 0
                                     ? cat("no row has a value for ", nameOf(file_.target()))
                                     : "the table has names but no rows");
        }
        result_.format = file_.format();
        result_.target = file_.names()[file_.target()];
        result_.notices = layoutNotices(data_, file_, tally_);
        std::int64_t inputs = 0;
        for (const ColumnTally& tally : tally_.columns) {
            const ColumnReport& report = result_.columns.emplace_back(
                tally.column == file_.target() ? asTarget(tally) : asInput(tally));
            inputs += report.role == "input" ? report.width() : 0;
        }
        for (const auto& [reason, names] : leftOut_) {
            result_.notices.push_back(cat("left out ", listed(names), reason));
        }
        if (inputs == 0) {
            throw InputError("", cat("no column is left to predict ", nameOf(file_.target()), " from",
                                     leftOut_.empty() ? "" : ": " + result_.notices.back()));
        }
        result_.info.input = {inputs};
        result_.info.inputsEdition = editionOfNames(namesOfInputs());
        reading_.held = splitTable(data_, tally_, result_);
        addValueNotices(tally_.columns, result_);
        result_.table = std::make_shared<TableReading>(std::move(reading_));
        return std::move(result_);
    }

private:
    Strings namesOfInputs() const {
        Strings names;
        for (const ColumnTally& tally : tally_.columns) {
            const ColumnReport& report = result_.columns[tally.column];
            if (report.role == "input") {
                names.insert(names.end(), {report.name, report.type, join(report.parts, ",")});
            }
            if (report.role == "input" && report.type == "category") {
                std::ranges::transform(tally.values.sorted(), std::back_inserter(names), &ClassReport::name);
            }
        }
        return names;
    }

    std::string nameOf(std::size_t column) const { return quote(file_.names()[column]); }

    std::string otherTargets() const {
        Strings others;
        for (std::size_t i = 0; i < file_.names().size(); ++i) {
            if (i != file_.target()) {
                others.push_back(nameOf(i));
            }
        }
        return "; choose another target out of " + listed(others);
    }

    void refuseWords(const ColumnTally& tally, const char* otherFix) const {
        if (tally.words == 0) {
            return;
        }
        const TableLayout& layout = file_.table().layout();
        const bool mayBeNames = !layout.hasHeader && tally.firstWordLine == layout.firstLine;
        throw InputError(
            cat("line ", tally.firstWordLine),
            cat("expected a number for ", nameOf(tally.column), ", got ", quote(tally.firstWord),
                tally.words > 1 ? cat(" (the first of ", grouped(tally.words), " such cells)") : "",
                mayBeNames ? "; if this line names the columns, set header to yes"
                           : cat("; correct it, ", otherFix)));
    }

    ColumnReport asInput(const ColumnTally& tally) {
        const std::size_t column = tally.column;
        const bool isNamedCategory = tally_.categories[column];
        ColumnReport report = tally.report(file_.names()[column], tally_.typeOf(column));
        if (tally_.ignored[column]) {
            report.role = "ignored";
            return report;
        }
        if (report.type == "date") {
            report.parts = (reading_.dates[column] = tally.dates.reading(nameOf(column))).parts();
        } else if (report.type == "number") {
            refuseWords(tally,
                        "empty the cell if the value is missing, or name the column in categories or ignore");
        } else if (isNamedCategory && tally.hasTooManyValues()) {
            throw InputError("categories",
                             cat(nameOf(column), " has more than ", grouped(TableTally::mostCategories),
                                 " different values, which is too many"));
        }
        if (const std::string reason = tally_.reasonToLeaveOut(column); !reason.empty()) {
            report.role = "ignored";
            leftOut_[reason].push_back(nameOf(column));
        } else if (report.type == "category" && !isNamedCategory && tally.numbers.count() > 0) {
            result_.notices.push_back(cat(nameOf(column), " has both numbers and words, such as ",
                                          quote(tally.firstWord), " at line ", tally.firstWordLine,
                                          ", and is read as categories"));
        }
        return report;
    }

    bool predictsClasses(const ColumnTally& tally) {
        const std::size_t column = tally.column;
        if (data_.text("predict") != "auto") {
            return data_.text("predict") == "classes";
        }
        if (tally_.categories[column] || tally_.numbers[column]) {
            return tally_.categories[column];
        }
        if (!tally.seemsToBeNumbers()) {
            if (tally.hardlyRepeats()) {
                throw InputError("target", cat(nameOf(column), " has nearly as many values as rows, such as ",
                                               quote(tally.firstWord), " at line ", tally.firstWordLine,
                                               otherTargets(), ", or set predict to classes"));
            }
            return true;
        }
        refuseWords(tally, "or set predict to classes");
        if (!tally.allWhole) {
            return false;
        }
        const std::string folded = foldedName(file_.names()[column]);
        const std::size_t count = tally.values.size();
        const bool isFew =
            count <=
            (folded.starts_with("label") || folded == "class" ? TableTally::usualCategories : fewClasses);
        const bool classes = count <= 2 || (isFew && std::cmp_less_equal(3 * count, 2 * tally_.rows));
        result_.notices.push_back(
            cat(nameOf(column), " has ",
                tally.hasTooManyValues() ? "many" : grouped(static_cast<std::int64_t>(count)),
                " different whole numbers, which are read as ", classes ? "classes" : "amounts",
                "; if they are not, set predict to ", classes ? "numbers" : "classes"));
        return classes;
    }

    ColumnReport asTarget(const ColumnTally& tally) {
        const bool classes = predictsClasses(tally);
        ColumnReport report = tally.report(file_.names()[tally.column], classes ? "category" : "number");
        report.role = "target";
        result_.info.targets = classes ? Targets::Classes : Targets::Numbers;
        result_.info.classes = classes ? report.categories : 1;
        if (!classes) {
            refuseWords(tally, "or set predict to classes");
            result_.scalesTarget = scalesTarget(data_, tally.numbers);
        } else if (tally.hasTooManyValues() || tally.values.size() < 2) {
            throw InputError(
                "target",
                cat("expected 2 to ", grouped(TableTally::mostCategories), " classes in ",
                    nameOf(tally.column), ", got ",
                    tally.hasTooManyValues() ? "more" : "only " + quote(tally.values.found().front().name),
                    otherTargets()));
        } else {
            result_.classes = tally.values.sorted();
        }
        if (report.missing > 0) {
            throw InputError("target",
                             cat(nameOf(tally.column), " has no number in ", counted(report.missing, "row")));
        }
        return report;
    }

    const Spec& data_;
    TableFile file_;
    TableTally tally_;
    TableReading reading_;
    /// The columns' names, by the reason.
    std::map<std::string, Strings> leftOut_;
    Inspection result_;
};

} // namespace

Inspection scanTable(const Spec& data, const Watch& watch) { return TableScan(data, watch).run(); }

} // namespace lrlab
