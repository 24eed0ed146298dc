#include "core/base/json.h"
#include "core/export/plain_config.h"
#include "core/export/python_text.h"
#include "core/project/project_file.h"

#include <algorithm>

namespace lrlab {
namespace yaml_target {

/// YAML 1.1 reads `2e-05` as text.
std::string yamlNumber(double value) {
    std::string text = exact(value);
    return text.find('.') == std::string::npos ? text.insert(std::min(text.find('e'), text.size()), ".0")
                                               : text;
}

/// In ASCII, since YAML takes some other characters for line breaks and forbids others.
std::string yamlString(const Json& text) {
    // JSON spells a character beyond 16 bits as two halves, which YAML does not join.
    std::string escaped = text.dump(-1, ' ', true);
    for (std::size_t at = escaped.find('\\'); at != std::string::npos; at = escaped.find('\\', at + 2)) {
        const auto half = [&](std::size_t from) {
            return std::stoul(escaped.substr(from + 2, 4), nullptr, 16);
        };
        if (escaped[at + 1] == 'u' && half(at) >> 10U == 0x36) {
            const auto code =
                static_cast<std::uint32_t>(0x10000 + ((half(at) & 0x3ffU) << 10U) + (half(at + 6) & 0x3ffU));
            escaped.replace(at, 12, "\\U" + hexDigits(code));
        }
    }
    return escaped;
}

std::string flow(const Json& json, bool isUsersText) {
    if (json.is_structured()) {
        Strings items;
        for (const auto& item : json.items()) {
            items.push_back((json.is_object() ? item.key() + ": " : "") + flow(item.value(), isUsersText));
        }
        return json.is_object() ? "{" + join(items, ", ") + "}" : "[" + join(items, ", ") + "]";
    }
    if (json.is_string()) {
        return isUsersText ? yamlString(json) : json.get<std::string>();
    }
    return json.is_number_float() ? yamlNumber(json.get<double>()) : json.dump();
}

/// The first line comes without its indent, so that it can follow a dash.
std::string block(const Json& object, const std::string& indent) {
    Strings lines;
    for (const auto& entry : object.items()) {
        const std::string& key = entry.key();
        const Json& value = entry.value();
        std::string line = key + ":";
        if (value.is_object()) {
            line += cat("\n", indent, "  ", block(value, indent + "  "));
        } else if (value.is_array() && !value.empty() && value.front().is_object()) {
            for (const Json& item : value) {
                line += cat("\n", indent, "  - ",
                            key == "points" ? flow(item, false) : block(item, indent + "    "));
            }
        } else {
            line += " " + flow(value, key == "name" || key == "match" || key == "expr");
        }
        lines.push_back(std::move(line));
    }
    return join(lines, "\n" + indent);
}

Export prepare(Draft& draft) {
    draft.averaging = "lrlab.average(path, model, optimizer) keeps it in your loop";
    const Project project = spelledOut(draft.plan);
    return textExport("schedule.yaml", block(Json::parse(projectText(project)), "") + "\n",
                      configLoader(project, "yaml"));
}

} // namespace yaml_target

const ExportTarget& yamlTarget() {
    using namespace yaml_target;
    static const ExportTarget target{{.name = "yaml",
                                      .label = "YAML config",
                                      .help = "The same as the JSON config, for code that reads YAML."},
                                     prepare,
                                     {"csv"}};
    return target;
}

} // namespace lrlab
