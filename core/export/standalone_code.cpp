#include "core/export/standalone_code.h"

#include "core/export/python_text.h"

#include <sstream>

namespace lrlab {
namespace {

class Cutter {
public:
    explicit Cutter(const Conditions& conditions) {
        for (const std::string& module : standaloneModules()) {
            read(fillTemplate(module, {}, conditions));
        }
    }

    /// For a class of the export's own that has the name of one of these.
    void leaveOut(const std::string& name) { unused_.erase(name); }

    /// Adds the code after what it names, and takes that out of the stock.
    void add(const std::string& code) {
        for (const std::string& name : namesIn(code)) {
            if (const auto definition = unused_.extract(name)) {
                add(definition.mapped());
            }
        }
        parts.push_back(code);
    }

    Strings parts;

private:
    void read(const std::string& module) {
        std::istringstream lines(module);
        std::string* definition = nullptr;
        for (std::string line; std::getline(lines, line);) {
            const Strings words = split(line, " (:");
            if (line.starts_with("import ") || line.starts_with("from ")) {
                // Those that go unused are dropped later.
                parts.push_back(line + '\n');
                continue;
            }
            if (!line.empty() && line.front() != ' ' && line.front() != ')') {
                definition = &unused_[words.at(words[0] == "def" || words[0] == "class" ? 1 : 0)];
            }
            if (definition) {
                *definition += line + '\n';
            }
        }
    }

    std::map<std::string, std::string> unused_;
};

} // namespace

Strings withStandaloneCode(const Strings& parts, const Conditions& conditions) {
    Cutter cutter(conditions);
    const Strings names = namesIn(join(parts, "\n"));
    for (std::size_t i = 1; i < names.size(); ++i) {
        if (names[i - 1] == "class") {
            cutter.leaveOut(names[i]);
        }
    }
    for (const std::string& part : parts) {
        cutter.add(part);
    }
    return cutter.parts;
}

} // namespace lrlab
