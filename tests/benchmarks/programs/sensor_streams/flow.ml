let range first last = Seq.unfold (fun i -> if i > last then None else Some (i, i + 1)) first

let rec zip a b () =
  match (a (), b ()) with
  | Seq.Cons (x, a), Seq.Cons (y, b) -> Seq.Cons ((x, y), zip a b)
  | _ -> Seq.Nil

let rec scan f state seq () =
  match seq () with
  | Seq.Nil -> Seq.Nil
  | Seq.Cons (x, rest) ->
    let state = f state x in
    Seq.Cons (state, scan f state rest)

let count test seq = seq |> Seq.filter test |> Seq.fold_left (fun n _ -> n + 1) 0
