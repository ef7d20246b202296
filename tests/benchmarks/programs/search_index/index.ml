module Words = Map.Make (String)
module Documents = Map.Make (Int)
module Ids = Set.Make (Int)

type posting = { ids : Ids.t; counts : int Documents.t }
type t = posting Words.t

let empty = Words.empty
let vocabulary = Words.cardinal

let record id posting =
  let { ids; counts } =
    Option.value posting ~default:{ ids = Ids.empty; counts = Documents.empty }
  in
  let bump = function None -> Some 1 | Some n -> Some (n + 1) in
  Some { ids = Ids.add id ids; counts = Documents.update id bump counts }

let add ~id text index =
  List.fold_left (fun index w -> Words.update w (record id) index) index (Tokenizer.words text)

let search index words =
  match List.filter_map (fun w -> Words.find_opt w index) words with
  | [] -> []
  | first :: rest as postings ->
    let score id = List.fold_left (fun n p -> n + Documents.find id p.counts) 0 postings in
    List.fold_left (fun ids p -> Ids.inter ids p.ids) first.ids rest
    |> Ids.elements
    |> List.map (fun id -> (id, score id))
    |> List.stable_sort (fun (_, a) (_, b) -> Int.compare b a)

let complete index prefix =
  let rec take n seq =
    match seq () with
    | Seq.Cons ((w, _), rest) when n > 0 && String.starts_with ~prefix w -> w :: take (n - 1) rest
    | _ -> []
  in
  take 8 (Words.to_seq_from prefix index)
