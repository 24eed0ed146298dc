#include "ui/lab/saved_engines.h"

#include "core/base/input_error.h"
#include "core/base/json.h"
#include "core/client/engine_kinds.h"
#include "core/schema/spec_json.h"
#include "ui/base/qt_text.h"

#include <QDir>
#include <QSettings>

namespace lrlab::ui {
namespace {

constexpr const char* enginesKey = "engines";
constexpr const char* interpretersKey = "interpreters";
constexpr QLatin1String idPrefix("engine:");

std::optional<Spec> parseEngine(const QString& text) {
    try {
        Spec engine = readSpec(parseJson(text.toStdString()), engineKinds(), "");
        checkSpec(engine, "");
        return engine;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace

std::vector<Spec> savedEngines() {
    std::vector<Spec> engines;
    for (const QString& text : QSettings().value(enginesKey).toStringList()) {
        if (const std::optional<Spec> engine = parseEngine(text)) {
            engines.push_back(*engine);
        }
    }
    return engines;
}

void saveEngine(const std::optional<Spec>& engine, const std::string& oldName) {
    QSettings settings;
    QStringList texts = settings.value(enginesKey).toStringList();
    auto place = std::ranges::find_if(texts, [&](const QString& text) {
        const std::optional<Spec> old = parseEngine(text);
        return old && old->text("name") == oldName;
    });
    place = place == texts.end() ? place : texts.erase(place);
    if (engine) {
        texts.insert(place, qt(jsonLine(writeSpec(*engine))));
    }
    settings.setValue(enginesKey, texts);
}

QString engineId(const Spec& engine) { return idPrefix + qt(engine.text("name")); }

std::string engineName(const QString& id) {
    return id.startsWith(idPrefix) ? id.mid(idPrefix.size()).toStdString() : std::string();
}

std::optional<Spec> savedEngine(const QString& id) {
    const std::vector<Spec> all = savedEngines();
    const auto found = std::ranges::find(all, id, engineId);
    return found == all.end() ? std::nullopt : std::optional(*found);
}

qsizetype localCards() {
    // Asking CUDA itself would load it into the window.
    qsizetype cards = QDir("/dev").entryList({"nvidia[0-9]*"}, QDir::System).size();
    if (qEnvironmentVariableIsSet("CUDA_VISIBLE_DEVICES")) {
        cards = std::min(cards,
                         qEnvironmentVariable("CUDA_VISIBLE_DEVICES").split(',', Qt::SkipEmptyParts).size());
    }
    return cards;
}

QStringList localDevices() {
    const qsizetype cards = localCards();
    QStringList devices{"auto", "cpu"};
    for (qsizetype card = 0; card < std::max<qsizetype>(cards, 1); ++card) {
        devices << (cards > 1 ? QString("cuda:%1").arg(card) : "cuda");
    }
    return devices;
}

QString savedInterpreter(const QString& script) {
    const QVariantMap known = QSettings().value(interpretersKey).toMap();
    return known.value(script, known.value("", "python3")).toString();
}

void saveInterpreter(const QString& script, const QString& interpreter) {
    QSettings settings;
    QVariantMap known = settings.value(interpretersKey).toMap();
    known[script] = known[""] = interpreter;
    settings.setValue(interpretersKey, known);
}

} // namespace lrlab::ui
