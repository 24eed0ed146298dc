#include "ui/engines/device_menu.h"

#include "core/client/engine_kinds.h"
#include "ui/base/qt_text.h"
#include "ui/engines/engine_dialog.h"
#include "ui/lab/engines.h"
#include "ui/lab/saved_engines.h"
#include "ui/widgets/basics.h"

#include <QActionGroup>
#include <QMenu>

namespace lrlab::ui {
namespace {

QString literal(QString text) { return text.replace('&', "&&"); }

/// Some styles draw a section with no title.
void addHeading(QMenu& menu, const QString& text) {
    menu.addSeparator();
    menu.addAction(text)->setEnabled(false);
}

} // namespace

DeviceMenu::DeviceMenu(Engines& engines, QWidget* parent) : QPushButton(parent), engines_(engines) {
    setObjectName("device");
    setAccessibleName(tr("Device"));
    setFocusPolicy(Qt::TabFocus);
    setProperty("role", "menu");
    setMenu(new QMenu(this));
    menu()->setObjectName("deviceMenu");
    menu()->setToolTipsVisible(true);
    connect(menu(), &QMenu::aboutToShow, this, &DeviceMenu::fillMenu);
    connect(&engines, &Engines::changed, this, &DeviceMenu::refresh);
    refresh();
}

QString DeviceMenu::labelOf(const QString& id) const {
    const event::Hello* hello = engines_.helloOf(id);
    if (const QString name = qt(engineName(id)); !name.isEmpty()) {
        return hello ? tr("%1: %2").arg(name, qt(hello->deviceName)) : name;
    }
    if (id == "auto") {
        return hello ? tr("%1, automatic").arg(qt(hello->deviceName)) : tr("Automatic");
    }
    if (id.startsWith("cuda:")) {
        return tr("GPU %1").arg(id.mid(5)) + (hello ? ": " + qt(hello->deviceName) : QString());
    }
    if (hello || (id != "cpu" && id != "cuda")) {
        return hello ? qt(hello->deviceName) : id;
    }
    return id == "cpu" ? tr("CPU") : tr("GPU (CUDA)");
}

QString DeviceMenu::entryOf(const QString& id) const {
    const Engines::State state = engines_.stateOf(id);
    // This computer's engine starts in a moment, which is no news.
    if (state == Engines::State::Waiting && !engineName(id).empty()) {
        return tr("%1, waiting").arg(labelOf(id));
    }
    return state == Engines::State::Lost ? tr("%1, lost").arg(labelOf(id)) : labelOf(id);
}

void DeviceMenu::refresh() {
    const QString text = entryOf(engines_.chosen());
    QStringList lines{tr("Where training runs. Automatic takes a CUDA GPU when there is one.")};
    for (const QString& id : QStringList{engines_.chosen()} + engines_.sharers()) {
        const event::Hello* hello = engines_.helloOf(id);
        lines << (hello ? tr("%1 (%2) %3").arg(entryOf(id), qt(hello->engine), qt(hello->deviceNote))
                        : entryOf(id));
    }
    const QStringList& sharers = engines_.sharers();
    const auto lost = std::ranges::count(sharers, Engines::State::Lost,
                                         [this](const QString& id) { return engines_.stateOf(id); });
    QString more = sharers.isEmpty() ? QString() : tr(" + %1").arg(sharers.size());
    if (lost > 0) {
        more += tr(" (%1 lost)").arg(lost);
    } else if (engines_.waitingCount() > 0 && engines_.pool().lead()) {
        more += tr(" (%1 waiting)").arg(engines_.waitingCount());
    }
    setText(literal(fontMetrics().elidedText(text, Qt::ElideMiddle, fontMetrics().averageCharWidth() * 28) +
                    more));
    setToolTip(toolTipText(lines.join('\n')));
}

void DeviceMenu::fillMenu() {
    QMenu& list = *menu();
    list.clear();
    qDeleteAll(list.findChildren<QActionGroup*>());
    qDeleteAll(list.findChildren<QMenu*>());
    const std::vector<Spec> saved = savedEngines();
    QStringList ids = localDevices();
    std::ranges::transform(saved, std::back_inserter(ids), engineId);
    if (!ids.contains(engines_.chosen())) {
        ids << engines_.chosen();
    }
    addHeading(list, tr("Train on"));
    auto* one = new QActionGroup(&list);
    for (const QString& id : ids) {
        QAction* action =
            one->addAction(list.addAction(literal(entryOf(id)), this, [this, id] { engines_.choose(id); }));
        action->setObjectName("train on " + id);
        action->setCheckable(true);
        action->setChecked(id == engines_.chosen());
    }
    const event::Hello* inUse =
        engineName(engines_.chosen()).empty() ? engines_.helloOf(engines_.chosen()) : nullptr;
    ids.removeIf([&](const QString& id) {
        const bool isInUse = inUse && qt(inUse->device).startsWith(id);
        return !engines_.sharers().contains(id) &&
               (id == "auto" || id == engines_.chosen() || isInUse || (id == "cuda" && localCards() == 0));
    });
    if (!ids.isEmpty()) {
        addHeading(list, tr("Share maps and repeats with"));
    }
    for (const QString& id : ids) {
        const bool shares = engines_.sharers().contains(id) && engines_.stateOf(id) != Engines::State::Lost;
        QAction* action = list.addAction(literal(entryOf(id)), this,
                                         [this, id, shares] { engines_.setShares(id, !shares); });
        action->setObjectName("share with " + id);
        action->setCheckable(true);
        action->setChecked(shares);
    }
    list.addSeparator();
    for (const Kind* kind : engineKinds()) {
        QAction* action = list.addAction(tr("Add %1 Engine…").arg(qt(kind->label)), this, [this, kind] {
            EngineDialog::open(engines_, Spec(*kind), window());
        });
        action->setObjectName("add " + qt(kind->name));
        action->setToolTip(toolTipText(qt(kind->help)));
    }
    if (saved.empty()) {
        return;
    }
    QMenu* editing = list.addMenu(tr("Edit or Remove"));
    for (const Spec& engine : saved) {
        editing
            ->addAction(literal(qt(engine.text("name"))) + "…", this,
                        [this, engine] { EngineDialog::open(engines_, engine, window()); })
            ->setObjectName("edit " + engineId(engine));
    }
}

} // namespace lrlab::ui
