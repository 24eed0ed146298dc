#include "core/store/report_table.h"

#include "core/analysis/seed_results.h"
#include "core/results/quantities.h"
#include "core/tables/csv.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

struct ReportColumn {
    std::string title;
    std::string key;
    /// For each run.
    std::vector<Spread> values;

    /// The same in all rows, and enough for the smallest deviation to show.
    int decimals() const {
        double finest = std::numeric_limits<double>::infinity();
        for (const Spread& spread : values) {
            const double size = std::abs(spread.mean);
            const double wanted =
                spread.deviation > 0 ? std::clamp(spread.deviation, size / 1e4, size / 100) : size / 100;
            finest = wanted > 0 ? std::min(finest, wanted) : finest;
        }
        return std::isfinite(finest) ? std::clamp(-static_cast<int>(std::floor(std::log10(finest))), 0, 12)
                                     : 0;
    }
};

std::vector<ReportColumn> reportColumnsOf(const std::vector<ReportedRun>& runs) {
    std::vector<ReportColumn> columns;
    const auto add = [&](const std::string& title, const std::string& key, const auto& valueOf) {
        ReportColumn column{title, key, {}};
        for (const ReportedRun& run : runs) {
            column.values.push_back(spreadOverSeeds(run.seeds, valueOf));
        }
        if (std::ranges::any_of(column.values, &Spread::count)) {
            columns.push_back(std::move(column));
        }
    };
    add("Validation loss", "val_loss", [](const RunResult& seed) {
        return seed.score() ? seed.finalValue(seed.judged(metric::validationLoss)) : std::nullopt;
    });
    std::vector<ResultPtr> all;
    for (const ReportedRun& run : runs) {
        all.insert(all.end(), run.seeds.begin(), run.seeds.end());
    }
    for (const Quantity& quantity : quantitiesOf(all)) {
        const bool validated =
            std::ranges::any_of(all, [&](const ResultPtr& one) { return one->has(quantity.validated); });
        add(quantity.name + (quantity.unit.empty() ? "" : cat(" (", quantity.unit, ")")),
            (quantity.trained.empty() ? "val_" + quantity.name
                                      : (validated ? quantity.validated : quantity.trained)) +
                (quantity.unit.empty() ? "" : "_percent"),
            [&](const RunResult& seed) { return finalValueOf(quantity, seed); });
    }
    add("Training loss", "train_loss", lateTrainingLoss);
    return columns;
}

std::string asCsv(const std::vector<ReportedRun>& runs, const std::vector<ReportColumn>& columns) {
    std::string text = "name,seeds,diverged";
    for (const ReportColumn& column : columns) {
        text += cat(",", csvText(column.key + "_mean"), ",", csvText(column.key + "_sd"));
    }
    for (std::size_t row = 0; row < runs.size(); ++row) {
        const SeedResults results = resultsOf(runs[row].seeds);
        text += cat("\n", csvText(runs[row].name), ",", results.loss.count, ",", results.diverged);
        for (const ReportColumn& column : columns) {
            const Spread& spread = column.values[row];
            text += cat(",", spread.count > 0 ? exact(spread.mean) : "", ",",
                        spread.count > 1 ? exact(spread.deviation) : "");
        }
    }
    return text + "\n";
}

std::string inMarkdown(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        escaped += std::string_view("\\`*_[]<>|~&$#!").find(letter) != std::string_view::npos ? "\\" : "";
        escaped += letter == '\n' || letter == '\r' ? ' ' : letter;
    }
    return escaped;
}

std::string inLatex(std::string_view text) {
    static const std::map<char, std::string> spelled{{'\\', "\\textbackslash{}"},
                                                     {'~', "\\textasciitilde{}"},
                                                     {'^', "\\textasciicircum{}"},
                                                     {'<', "\\textless{}"},
                                                     {'>', "\\textgreater{}"},
                                                     {'|', "\\textbar{}"},
                                                     {'[', "{[}"},
                                                     {'*', "{*}"},
                                                     {'\n', " "},
                                                     {'\r', " "}};
    std::string escaped;
    for (const char letter : text) {
        const bool special = std::string_view("&%$#_{}").find(letter) != std::string_view::npos;
        escaped +=
            spelled.contains(letter) ? spelled.at(letter) : (special ? "\\" : "") + std::string(1, letter);
    }
    // The signs of lrlab's own names and numbers.
    for (const auto& [sign, code] : {std::pair("±", "$\\pm$"),
                                     {"²", "$^2$"},
                                     {"−", "$-$"},
                                     {"–", "--"},
                                     {"₂", "$_2$"},
                                     {"β", "$\\beta$"}}) {
        escaped = replaceAll(escaped, sign, code);
    }
    return escaped;
}

/// With the heading first.
std::vector<Strings> cellsOf(const std::vector<ReportedRun>& runs, const std::vector<ReportColumn>& columns) {
    std::vector<Strings> rows{{"Run", "Seeds"}};
    for (const ReportedRun& run : runs) {
        const SeedResults results = resultsOf(run.seeds);
        rows.push_back(
            {run.name,
             cat(results.loss.count, results.diverged > 0 ? cat(" (", results.diverged, " diverged)") : "")});
    }
    for (const ReportColumn& column : columns) {
        rows.front().push_back(column.title);
        const int decimals = column.decimals();
        for (std::size_t row = 1; const Spread& spread : column.values) {
            rows[row++].push_back(
                spread.count == 0 ? "–"
                                  : fixed(spread.mean, decimals) +
                                        (spread.count > 1 ? " ± " + fixed(spread.deviation, decimals) : ""));
        }
    }
    return rows;
}

} // namespace

std::string reportTable(const std::vector<ReportedRun>& runs, ReportFormat format) {
    const std::vector<ReportColumn> columns = reportColumnsOf(runs);
    if (format == ReportFormat::Csv) {
        return asCsv(runs, columns);
    }
    const bool latex = format == ReportFormat::Latex;
    Strings lines;
    for (Strings& cells : cellsOf(runs, columns)) {
        std::ranges::transform(cells, cells.begin(), latex ? inLatex : inMarkdown);
        lines.push_back(latex ? join(cells, " & ") + " \\\\" : cat("| ", join(cells, " | "), " |"));
    }
    const std::size_t numbers = columns.size() + 1;
    lines.insert(lines.begin() + 1,
                 latex ? "\\hline" : cat("|---|", join(Strings(numbers, "---:"), "|"), "|"));
    const std::string body = join(lines, "\n") + "\n";
    return latex ? cat("\\begin{tabular}{l", std::string(numbers, 'r'), "}\n\\hline\n", body,
                       "\\hline\n\\end{tabular}\n")
                 : body;
}

} // namespace lrlab
