#include "core/import/sniff.h"

#include "core/base/files.h"
#include "core/base/text_decoder.h"
#include "core/configs/syntax/command_line.h"
#include "core/import/import_format.h"
#include "core/import/rate_columns.h"

namespace lrlab {
namespace {

constexpr std::size_t sniffedBytes = 65'536;

/// Whole lines, unless the first is longer.
std::string beginningOf(const std::filesystem::path& path) {
    TextDecoder decoder = openText(path);
    std::string text;
    for (std::string_view piece = decoder.next(); !piece.empty(); piece = decoder.next()) {
        text += piece;
        if (text.size() >= sniffedBytes) {
            return text.substr(0, text.rfind('\n'));
        }
    }
    return text;
}

/// A text to train on may have lines that look like commands, but hardly ones with a schedule's flags.
bool isConfig(const std::string& text, const std::filesystem::path& path) {
    static const Strings endings{".sh", ".slurm", ".sbatch", ".toml", ".yaml", ".yml"};
    return std::ranges::count(endings, path.extension().string()) > 0 ||
           (text.size() < sniffedBytes / 2 && isShellScript(text, path) &&
            !commandLinesOf(shell::readScript(text), text).empty());
}

} // namespace

bool looksLikeSchedule(const std::filesystem::path& path) {
    try {
        if (path.extension() == ".py") {
            return importing::isOwnExport(decodeText(readFile(path, limits::projectBytes)));
        }
        const std::string text = beginningOf(path);
        if (text.size() < sniffedBytes / 2 && trim(text).find_first_of("[{") == 0 && Json::accept(text)) {
            return true;
        }
        if (isConfig(text, path)) {
            return true;
        }
        return importing::holdsRates(Table(text));
    } catch (const InputError&) {
        return false;
    }
}

} // namespace lrlab
