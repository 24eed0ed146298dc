#include "ui/pages/page_tabs.h"

#include "ui/widgets/basics.h"

#include <QStackedWidget>
#include <QTabBar>

namespace lrlab::ui {

PageTabs::PageTabs()
    : tabs_(new QTabBar), heading_(makeBox(QBoxLayout::LeftToRight, {}, 0)), stack_(new QStackedWidget) {
    tabs_->setObjectName("pages");
    tabs_->setDrawBase(false);
    tabs_->setUsesScrollButtons(false);
    tabs_->setExpanding(false);
    tabs_->setAccessibleName(tr("Pages"));
    QFrame* card = makeFrame("card");
    makeBox(QBoxLayout::TopToBottom, {2, 2, 2, 2}, 0, card)->addWidget(stack_);
    QBoxLayout* column = makeBox(QBoxLayout::TopToBottom, {}, 0, this);
    heading_->addWidget(tabs_, 1);
    column->addLayout(heading_);
    column->addWidget(card, 1);
    connect(tabs_, &QTabBar::tabBarClicked, this, &PageTabs::tabClicked);
}

void PageTabs::addCorners(QWidget* left, QWidget* right) {
    heading_->insertWidget(0, left);
    heading_->addWidget(right);
}

void PageTabs::setPages(std::vector<PageEntry> entries, const PageContext& context) {
    entries_ = std::move(entries);
    for (const PageEntry& entry : entries_) {
        const std::size_t first = placeOf(entry.make);
        widgets_.push_back(first < widgets_.size() ? widgets_[first] : entry.make(context));
        if (stack_->indexOf(widgets_.back()) < 0) {
            stack_->addWidget(widgets_.back());
        }
        const int index = tabs_->addTab(entry.title);
        tabs_->setTabToolTip(index, QString("%1 (Ctrl+%2)").arg(entry.purpose).arg(index + 1));
    }
    connect(tabs_, &QTabBar::currentChanged, this, &PageTabs::followTab);
}

std::size_t PageTabs::placeOf(Page* (*make)(const PageContext&)) const {
    return std::ranges::find(entries_, make, &PageEntry::make) - entries_.begin();
}

QList<Page*> PageTabs::pages() const {
    QList<Page*> all;
    std::ranges::copy_if(widgets_, std::back_inserter(all), [&](Page* page) { return !all.contains(page); });
    return all;
}

const QString& PageTabs::currentId() const { return entries_.at(tabs_->currentIndex()).id; }

Page& PageTabs::current() const { return *widgets_.at(tabs_->currentIndex()); }

std::size_t PageTabs::placeOf(const QString& id) const {
    const auto found = std::ranges::find(entries_, id, &PageEntry::id);
    if (found == entries_.end()) {
        throw std::out_of_range("there is no page " + id.toStdString());
    }
    return found - entries_.begin();
}

void PageTabs::showPage(const QString& id) { tabs_->setCurrentIndex(static_cast<int>(placeOf(id))); }

void PageTabs::turn(int tabs) {
    tabs_->setCurrentIndex((tabs_->currentIndex() + tabs_->count() + tabs) % tabs_->count());
}

void PageTabs::followTab() {
    stack_->setCurrentWidget(&current());
    // A page that is not shown must not hold the window wide.
    for (Page* page : pages()) {
        const auto policy = page == &current() ? QSizePolicy::Preferred : QSizePolicy::Ignored;
        page->setSizePolicy(policy, policy);
    }
    emit pageChanged();
    if (!tabs_->hasFocus()) {
        current().setFocus();
    }
    for (Page* page : pages()) {
        page->followTab(currentId());
    }
}

} // namespace lrlab::ui
