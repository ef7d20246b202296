(** The total of each account, as a tree: Expenses:Rent counts in Expenses. *)

module Amount = Money.Amount
module By_name = Map.Make (String)

type t = { total : Amount.t; children : t By_name.t }

let empty = { total = Amount.zero; children = By_name.empty }

let rec credit path amount node =
  let children =
    match path with
    | [] -> node.children
    | name :: below ->
        By_name.update name
          (fun child -> Some (credit below amount (Option.value child ~default:empty)))
          node.children
  in
  { total = Amount.add node.total amount; children }

let of_journal transactions =
  List.concat_map (fun (entry : Journal.transaction) -> entry.postings) transactions
  |> List.fold_left
       (fun tree { Journal.account; amount } ->
         credit (String.split_on_char ':' account) amount tree)
       empty

(** Visits every account, parents first, with its depth, name and total. *)
let rec iter ?(depth = 0) visit node =
  By_name.iter
    (fun name child ->
      visit depth name child.total;
      iter ~depth:(depth + 1) visit child)
    node.children
