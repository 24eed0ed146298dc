#include "ui/runs/run_commands.h"

#include "core/base/files.h"
#include "ui/base/qt_text.h"
#include "ui/lab/run_text.h"
#include "ui/lab/run_weights.h"
#include "ui/runs/run_removal.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/file_dialogs.h"

#include <QColorDialog>
#include <QMenu>

namespace lrlab::ui {
namespace {

using Runs = const std::vector<int>&;

} // namespace

RunCommands::RunCommands(Document& document, Lab& lab, QWidget* view, Selection selection,
                         const std::function<void()>& rename)
    : QObject(view), document_(document), lab_(lab), view_(view), selection_(std::move(selection)),
      menu_(new QMenu(view)) {
    addCardCommands(rename);
    menu_->addSeparator();
    addDesignCommands();
    menu_->addSeparator();
    addRemovals();
    view->addActions(menu_->actions());
    view->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(view, &QWidget::customContextMenuRequested, this, [this](QPoint position) {
        if (!selection_().empty()) {
            refresh();
            menu_->popup(view_->mapToGlobal(position));
        }
    });
}

QAction* RunCommands::add(QMenu& menu, const QString& name, const QString& text,
                          const std::function<void(Runs)>& act) {
    QAction* action = menu.addAction(text, this, [this, act] {
        try {
            if (const std::vector<int> numbers = selection_(); !numbers.empty()) {
                act(numbers);
            }
        } catch (const std::exception& error) {
            emit problem(sentence(qt(causeOf(error))));
        }
    });
    action->setObjectName(name);
    action->setShortcutContext(Qt::WidgetShortcut);
    return action;
}

void RunCommands::editCards(Runs numbers, const std::function<void(RunCard&)>& edit) {
    for (const int number : numbers) {
        lab_.runs().editCard(number, edit);
    }
}

void RunCommands::addCardCommands(const std::function<void()>& rename) {
    add(*menu_, "toggleRun", {}, [this](Runs runs) {
        editCards(runs, [shown = lab_.runs().entry(runs.front())->visible](RunCard& card) {
            card.visible = !shown;
        });
    });
    add(*menu_, "isolateRun", tr("Show &Only This"), [this](Runs runs) {
        for (const RunEntry& entry : lab_.runs()) {
            lab_.runs().editCard(entry.number, [&](RunCard& card) {
                card.visible = std::ranges::count(runs, entry.number) > 0;
            });
        }
    });
    add(*menu_, "pinRun", {}, [this](Runs runs) {
        editCards(runs,
                  [was = lab_.runs().entry(runs.front())->pinned](RunCard& card) { card.pinned = !was; });
    });
    add(*menu_, "renameRun", tr("Re&name"), [rename](Runs) { rename(); })->setShortcut(Qt::Key_F2);
    QMenu* palette = menu_->addMenu(tr("&Colour"));
    const QStringList names{tr("Orange"), tr("Green"), tr("Pink"),   tr("Sky Blue"),
                            tr("Grey"),   tr("Brown"), tr("Purple"), tr("Olive")};
    const std::array<QColor, 8> inks{0xdd7a00, 0x009e73, 0xc4679c, 0x3fa7df,
                                     0x8b93a1, 0xa0703c, 0x9560c8, 0x9a9a12};
    const auto paint = [this](Runs runs, const QColor& color) {
        editCards(runs,
                  [&](RunCard& card) { card.color = color.isValid() ? color.name().toStdString() : ""; });
    };
    for (qsizetype i = 0; const QColor& ink : inks) {
        add(*palette, "color" + names[i], names[i], [=](Runs runs) {
            paint(runs, ink);
        })->setIcon(swatch(ink));
        ++i;
    }
    palette->addSeparator();
    add(*palette, "colorOther", tr("&Other…"), [=, this](Runs runs) {
        if (const QColor color =
                QColorDialog::getColor(runColor(lab_, *lab_.runs().entry(runs.front())), view_);
            color.isValid()) {
            paint(runs, color);
        }
    });
    add(*palette, "colorAutomatic", tr("&Automatic"), [=](Runs runs) { paint(runs, {}); });
}

void RunCommands::addDesignCommands() {
    add(*menu_, "continueRun", tr("Con&tinue"), [this](Runs runs) {
        for (const int number : runs) {
            lab_.forks().resume(number);
        }
    });
    add(*menu_, "restoreDesign", tr("&Bring Back This Design"), [this](Runs runs) {
        if (const PlanPtr design = lab_.runs().entry(runs.front())->design) {
            document_.edit(tr("Bring Back Design"), design->project);
        }
    });
    QMenu* repeats = menu_->addMenu(tr("Repeat Over &Seeds"));
    repeats->menuAction()->setObjectName("repeatRun");
    for (const int seeds : {3, 5, 10}) {
        add(*repeats, QString("repeat%1").arg(seeds), tr("%1 Seeds").arg(seeds), [this, seeds](Runs runs) {
            for (const int number : runs) {
                lab_.forks().repeat(number, seeds);
            }
        });
    }
    add(*menu_, "replayRun", tr("Rep&lay"), [this](Runs runs) {
        lab_.runs().editCard(runs.front(), [](RunCard& card) { card.visible = true; });
        emit replayWanted(*lab_.runs().entry(runs.front()));
    });
    add(*menu_, "startFromWeights", tr("Start From Its &Weights"), [this](Runs runs) {
        const RunEntry& entry = *lab_.runs().entry(runs.front());
        const std::filesystem::path file = keepWeights(entry, document_.path());
        document_.edit(tr("Start From Weights"), startingFrom(document_.plan(), *entry.result->plan, file));
        emit notice(tr("Train now starts from the weights of run #%1, kept in %2. Clear Weights on the left "
                       "to start afresh.")
                        .arg(runs.front())
                        .arg(qt(file.string())));
    });
    add(*menu_, "saveWeights", tr("Sa&ve Weights…"), [this](Runs runs) {
        const std::string weights = finalWeights(*lab_.runs().entry(runs.front()));
        if (const QString path =
                askWhereToSave(view_, tr("Save Weights"), "weights.safetensors", tr("Safetensors files"));
            !path.isEmpty()) {
            writeFile(path.toStdString(), weights);
        }
    });
}

void RunCommands::addRemovals() {
    add(*menu_, "removeRun", tr("&Remove"), [this](Runs runs) {
        remove(runs);
    })->setShortcut(QKeySequence::Delete);
    add(*menu_, "removeUnpinned", tr("Remove All &Unpinned"), [this](Runs) {
        std::vector<int> numbers;
        for (const RunEntry& entry : lab_.runs()) {
            if (!entry.pinned && !entry.current) {
                numbers.push_back(entry.number);
            }
        }
        remove(numbers);
    });
}

void RunCommands::remove(Runs numbers) {
    if (const RunEntry* current = lab_.runs().current();
        current && std::ranges::count(numbers, current->number) > 0) {
        lab_.runs().keepCurrent();
    }
    if (!numbers.empty()) {
        document_.undoStack().push(new RunRemoval(lab_, numbers));
        const QString runs =
            numbers.size() == 1 ? tr("run #%1").arg(numbers.front()) : tr("%1 runs").arg(numbers.size());
        emit removed(tr("Removed %1. That can be undone until the project is closed.").arg(runs));
    }
}

void RunCommands::refresh() {
    const std::vector<int> numbers = selection_();
    const RunEntry& first = *lab_.runs().entry(numbers.front());
    const auto named = [this](const char* name) { return menu_->findChild<QAction*>(name); };
    named("toggleRun")->setText(first.visible ? tr("&Hide") : tr("S&how"));
    named("isolateRun")->setText(numbers.size() == 1 ? tr("Show &Only This") : tr("Show &Only These"));
    named("pinRun")->setText(first.pinned ? tr("Un&pin") : tr("&Pin"));
    const bool isAveraged = first.result->averageIsBetter();
    named("startFromWeights")
        ->setText(isAveraged ? tr("Start From Its Averaged &Weights") : tr("Start From Its &Weights"));
    named("saveWeights")->setText(isAveraged ? tr("Sa&ve Averaged Weights…") : tr("Sa&ve Weights…"));
    named("continueRun")->setVisible(first.canBeContinued());
    named("repeatRun")->setEnabled(first.canBeRepeated());
    for (const char* name : {"restoreDesign", "replayRun", "startFromWeights", "saveWeights"}) {
        named(name)->setVisible(numbers.size() == 1);
    }
    named("restoreDesign")->setEnabled(first.design != nullptr);
    named("replayRun")->setEnabled(!first.result->forecast);
    for (const char* name : {"startFromWeights", "saveWeights"}) {
        named(name)->setEnabled(first.result->plan != nullptr);
    }
}

} // namespace lrlab::ui
