#include "ui/window/ways_in.h"

#include "ui/transfer/project_files.h"
#include "ui/user_data/task_setup.h"
#include "ui/widgets/basics.h"

namespace lrlab::ui {

WaysIn::WaysIn(WindowParts& parts) {
    setObjectName("waysIn");
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {6, 0, 12, 12}, 0, this);
    QBoxLayout* heading = makeBox(QBoxLayout::LeftToRight, {7, 0, 0, 2}, 0);
    QPushButton* close =
        makeButton("closeWaysIn", "smallLink", tr("Hide"), tr("The File and Lessons menus have these too"));
    heading->addWidget(makeHeading(tr("Start from")), 1);
    heading->addWidget(close);
    column->addLayout(heading);
    const auto add = [&](const char* name, const QString& text, const QString& help,
                         const std::function<void()>& act) {
        QPushButton* button = makeButton(name, "link", text, help);
        connect(button, &QPushButton::clicked, this, act);
        column->addWidget(button, 0, Qt::AlignLeft);
    };
    add("fromData", tr("Your data…"), tr("A table, a text, images or arrays"),
        [&parts] { parts.setup->chooseData(); });
    add("fromModel", tr("Your PyTorch model…"), tr("A script that gives a model and its batches"),
        [&parts] { parts.setup->chooseScript(); });
    add("fromLog", tr("Your run's log…"), tr("Shows a run that is trained elsewhere, and follows it"),
        [this] { emit logWanted(); });
    add("fromConfig", tr("Your config…"),
        tr("Reads the schedule of a trainer's config or launch script, and can save it back"),
        [&parts] { parts.files->chooseAndImport(); });
    add("fromLesson", tr("A lesson"), tr("Opens the first one, in a window of its own"),
        [this] { emit lessonWanted(); });
    QLabel* dropping = makeLabel("muted", tr("Or drop any such file here."));
    dropping->setIndent(7);
    column->addSpacing(4);
    column->addWidget(dropping);

    connect(close, &QPushButton::clicked, this, &QWidget::hide);
    connect(parts.files, &ProjectFiles::replaced, this, &QWidget::hide);
    connect(&parts.logs, &LogFollower::opened, this, &QWidget::hide);
    connect(parts.setup, &TaskSetup::becameReady, this, &QWidget::hide);
    hide();
}

} // namespace lrlab::ui
