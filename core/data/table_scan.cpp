#include "core/base/input_error.h"
#include "core/data/own_data.h"
#include "core/data/table_column.h"
#include "core/data/table_data.h"
#include "core/data/table_notices.h"

#include <algorithm>
#include <utility>

namespace lrlab {
namespace {

/// A column with more is left out, unless `categories` names it.
constexpr std::size_t usualCategories = 1000;
constexpr std::size_t mostCategories = 10'000;

/// Such as `id`, `PassengerId`, or the unnamed index that pandas and R write first.
bool isNamedAsId(const Table& table, std::size_t column) {
    const std::string& name = table.names()[column];
    const std::string folded = foldedName(name);
    return (name.empty() && column == 0 && table.layout().hasHeader) || folded == "id" || folded == "index" ||
           folded == "unnamed: 0" || folded.ends_with("_id") || folded.ends_with(" id") ||
           name.ends_with("Id") || (name.ends_with("ID") && name[name.size() - 3] >= 'a');
}

class TableScan {
public:
    TableScan(const Spec& data, const Watch& watch)
        : data_(data), file_(data, watch), ignored_(file_.namedIn("ignore")),
          categories_(file_.namedIn("categories")), numbers_(file_.namedIn("numbers")) {
        ignored_[file_.target()] = false;
        for (std::size_t i = 0; i < file_.names().size(); ++i) {
            if (categories_[i] && numbers_[i]) {
                throw InputError("numbers", cat(nameOf(i), " is in categories too; keep it in one of them"));
            }
            const bool isWanted = categories_[i] || i == file_.target();
            tallies_.push_back({.column = i,
                                .mostValues = isWanted ? mostCategories : usualCategories,
                                .countsValues = isWanted || isNamedAsId(file_.table(), i),
                                .ignored = ignored_[i]});
        }
    }

    Inspection run() && {
        CsvRow last{0, {""}};
        const TableFile::Skipped skipped = file_.forEachExample([&](const CsvRow& row) {
            for (ColumnTally& tally : tallies_) {
                tally.add(file_, row);
            }
            last.line = row.line;
            last.cells.front() = row.cells.front();
            ++rows_;
        });
        if (rows_ == 0) {
            throw InputError("", skipped.rows > 0 ? cat("no row has a value for ", nameOf(file_.target()))
                                                  : "the table has names but no rows");
        }
        result_.format = file_.format();
        result_.target = file_.names()[file_.target()];
        result_.notices = layoutNotices(data_, file_, skipped, last);
        std::int64_t inputs = 0;
        for (const ColumnTally& tally : tallies_) {
            const ColumnReport& report = result_.columns.emplace_back(
                tally.column == file_.target() ? asTarget(tally) : asInput(tally));
            inputs += report.role == "input" ? std::max<std::int64_t>(report.categories, 1) : 0;
        }
        for (const auto& [reason, names] : leftOut_) {
            result_.notices.push_back(cat("left out ", listed(names), reason));
        }
        if (inputs == 0) {
            throw InputError("", cat("no column is left to predict ", nameOf(file_.target()), " from",
                                     leftOut_.empty() ? "" : ": " + result_.notices.back()));
        }
        DataInfo& info = result_.info;
        info.validationRows = heldOutCount(data_, rows_);
        info.trainingRows = rows_ - info.validationRows;
        info.input = {inputs};
        addValueNotices(data_, tallies_, result_);
        return std::move(result_);
    }

private:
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

    /// Empty for a column that is of use.
    std::string reasonToLeaveOut(const ColumnTally& tally, bool asNumbers) const {
        if (tally.numbers.count() + tally.words + (asNumbers ? 0 : tally.nones) == 0) {
            return ", with no values";
        }
        if (categories_[tally.column] || numbers_[tally.column]) {
            return "";
        }
        if (asNumbers) {
            const bool isId =
                tally.countsValues && tally.allWhole && (tally.hasTooManyValues() || tally.hardlyRepeats());
            return isId ? " as an id; to use such a column, name it in numbers" : "";
        }
        if (tally.hasTooManyValues()) {
            return cat(", with more than ", grouped(usualCategories),
                       " different values; to use such a column, name it in categories");
        }
        return tally.hardlyRepeats()
                   ? ", with nearly as many values as rows, like an id or free text; to use such "
                     "a column, name it in categories"
                   : "";
    }

    ColumnReport asInput(const ColumnTally& tally) {
        const std::size_t column = tally.column;
        const bool asNumbers = numbers_[column] || (!categories_[column] && tally.seemsToBeNumbers());
        ColumnReport report = tally.report(file_.names()[column], asNumbers);
        if (ignored_[column]) {
            report.role = "ignored";
            return report;
        }
        if (asNumbers) {
            refuseWords(tally,
                        "empty the cell if the value is missing, or name the column in categories or ignore");
        } else if (categories_[column] && tally.hasTooManyValues()) {
            throw InputError("categories", cat(nameOf(column), " has more than ", grouped(mostCategories),
                                               " different values, which is too many"));
        }
        if (const std::string reason = reasonToLeaveOut(tally, asNumbers); !reason.empty()) {
            report.role = "ignored";
            leftOut_[reason].push_back(nameOf(column));
        } else if (!asNumbers && !categories_[column] && tally.numbers.count() > 0) {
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
        if (categories_[column] || numbers_[column]) {
            return categories_[column];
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
            count <= (folded.starts_with("label") || folded == "class" ? usualCategories : fewClasses);
        const bool classes = count <= 2 || (isFew && std::cmp_less_equal(3 * count, 2 * rows_));
        result_.notices.push_back(
            cat(nameOf(column), " has ",
                tally.hasTooManyValues() ? "many" : grouped(static_cast<std::int64_t>(count)),
                " different whole numbers, which are read as ", classes ? "classes" : "amounts",
                "; if they are not, set predict to ", classes ? "numbers" : "classes"));
        return classes;
    }

    ColumnReport asTarget(const ColumnTally& tally) {
        const bool classes = predictsClasses(tally);
        ColumnReport report = tally.report(file_.names()[tally.column], !classes);
        report.role = "target";
        result_.info.targets = classes ? Targets::Classes : Targets::Numbers;
        result_.info.classes = classes ? report.categories : 1;
        if (!classes) {
            refuseWords(tally, "or set predict to classes");
        } else if (tally.hasTooManyValues() || tally.values.size() < 2) {
            throw InputError(
                "target",
                cat("expected 2 to ", grouped(mostCategories), " classes in ", nameOf(tally.column), ", got ",
                    tally.hasTooManyValues() ? "more" : "only " + quote(tally.values.found().front().name),
                    otherTargets()));
        } else {
            const std::vector<std::size_t> ranks = tally.values.ranks();
            result_.classes.resize(ranks.size());
            for (std::size_t i = 0; i < ranks.size(); ++i) {
                result_.classes[ranks[i]] = tally.values.found()[i];
            }
        }
        if (report.missing > 0) {
            throw InputError("target",
                             cat(nameOf(tally.column), " has no number in ", counted(report.missing, "row")));
        }
        return report;
    }

    const Spec& data_;
    TableFile file_;
    std::vector<bool> ignored_;
    std::vector<bool> categories_;
    std::vector<bool> numbers_;
    std::vector<ColumnTally> tallies_;
    std::int64_t rows_ = 0;
    /// The columns' names, by the reason.
    std::map<std::string, Strings> leftOut_;
    Inspection result_;
};

} // namespace

Inspection scanTable(const Spec& data, const Watch& watch) { return TableScan(data, watch).run(); }

} // namespace lrlab
