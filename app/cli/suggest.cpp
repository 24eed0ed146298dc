#include "app/cli/session.h"
#include "app/cli/shared_flags.h"
#include "app/cli/suggestion_json.h"
#include "core/import/loss_curve.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace lrlab::cli {
namespace {

void suggest(const std::string& file, const std::string& encoding) {
    const LossCurve curve = concerning(file, [&] { return readLossCurve(file, encoding); });
    for (const std::string& notice : curve.notices) {
        printNotice(cat(file, ": ", notice));
    }
    std::cout << jsonLine(suggestionJson(suggestPeak(curve.sweep), fastaiRules(curve.sweep))) << '\n';
}

} // namespace

void addSuggestCommand(CLI::App& app) {
    const auto file = std::make_shared<std::string>();
    CLI::App& command = *app.add_subcommand(
        "suggest", "Read a range test made elsewhere and print a suggested peak, as JSON");
    command.add_option("CURVE", *file, "A table with the columns lr and loss")->required();
    const auto encoding = std::make_shared<std::string>();
    addEncodingOption(command, *encoding);
    command.callback([file, encoding] { suggest(*file, *encoding); });
}

} // namespace lrlab::cli
