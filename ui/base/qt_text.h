#pragma once

#include "core/base/cause.h"

#include <QString>

#include <string_view>

namespace lrlab::ui {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Qt guesses whether a tooltip is HTML. This keeps a user's text as text, and lets it wrap.
inline QString toolTipText(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

/// For a clause from the core that opens a message.
inline QString sentence(QString text) {
    return text.isEmpty() ? text : text.replace(0, 1, text[0].toUpper());
}

} // namespace lrlab::ui
