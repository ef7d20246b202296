let sort_by key = List.stable_sort (fun a b -> compare (key a) (key b))
let distinct key rows = List.length (List.sort_uniq compare (List.map key rows))

let median values =
  let sorted = Array.of_list values in
  Array.sort compare sorted;
  sorted.(Array.length sorted / 2)

let extremes values =
  let first = List.hd values in
  List.fold_left (fun (low, high) v -> (min low v, max high v)) (first, first) values
