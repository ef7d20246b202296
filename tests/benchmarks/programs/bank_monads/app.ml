module Accounts = Map.Make (Int)

type policy = { fee : int; limit : int }
type books = { balances : int Accounts.t; fees : int; rejected : int }
type error = Unknown of int | Overdrawn | Over_limit

module With_books = Monad.State (struct type t = books end) (Monad.Identity)
module With_errors = Monad.Except (struct type t = error end) (With_books)
module M = Monad.Reader (struct type t = policy end) (With_errors)
include M
include Monad.Syntax (M)

let books : books t = lift (With_errors.lift With_books.get)
let modify f = lift (With_errors.lift (With_books.modify f))
let fail e = lift (With_errors.fail e)
let catch m handle policy = With_errors.catch (m policy) (fun e -> handle e policy)
let run m policy books = snd (m policy books)
