// A crowd of fighters as one array a field.
#pragma once

#include <functional>

#include "fighter.hpp"

class FighterColumns {
 public:
  explicit FighterColumns(const std::vector<Fighter>& crowd) : size_(crowd.size()) {
    add_all(crowd, &Enemy::armed, &Enemy::i8, &Enemy::u8, &Enemy::kind, &Enemy::i16, &Enemy::u16, &Enemy::ammo,
            &Enemy::u32, &Enemy::health, &Enemy::f64, &Enemy::i64, &Enemy::u64, &Enemy::name, &Enemy::position,
            &Enemy::target, &Enemy::items, &Fighter::aim, &Fighter::home, &Fighter::tile, &Fighter::shield,
            &Fighter::allies, &Fighter::rage, &Fighter::speed, &Fighter::armour);
  }

  /// The fighters as the arrays now have them.
  [[nodiscard]] std::vector<Fighter> rows() const {
    std::vector<Fighter> crowd(size_);
    for (const auto& read : readers_) read(crowd);
    return crowd;
  }

  sutra::Columns<Fighter> columns;

 private:
  template <class... Members>
  void add_all(const std::vector<Fighter>& crowd, Members... members) {
    (add(crowd, members), ...);
  }

  template <class T, class Owner>
  void add(const std::vector<Fighter>& crowd, T Owner::*member) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): vector<bool> is no array.
    const std::shared_ptr<T[]> array(new T[size_]);
    const std::span<T> items(array.get(), size_);
    for (std::size_t i = 0; i < size_; ++i) items[i] = crowd[i].*member;
    columns.add(member, items);
    arrays_.push_back(array);
    readers_.emplace_back([items, member](std::vector<Fighter>& into) {
      for (std::size_t i = 0; i < into.size(); ++i) into[i].*member = items[i];
    });
  }

  std::size_t size_;
  std::vector<std::function<void(std::vector<Fighter>&)>> readers_;
  std::vector<std::shared_ptr<void>> arrays_;
};
